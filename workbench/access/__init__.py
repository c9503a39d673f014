"""Who may do what: API keys for programs, and roles for people."""
