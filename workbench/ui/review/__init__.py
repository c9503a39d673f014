"""The Review page: bringing a claim graph, and reading its report."""
