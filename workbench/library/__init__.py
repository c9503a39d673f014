"""Cases, their versioned documents, their results and their history."""
