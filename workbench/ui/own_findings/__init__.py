"""The reviewer's own findings: selecting the words, writing the issue, and showing what was written."""
