"""The Documents page: adding, browsing, searching and looking after documents."""
