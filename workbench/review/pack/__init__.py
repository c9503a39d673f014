"""The audit pack: what it holds, how it is written, and how it is checked."""
