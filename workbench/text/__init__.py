"""Pure functions over text: sentences, quotes, quantities."""
