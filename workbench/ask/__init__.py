"""Questions answered from the documents, with their proof."""
