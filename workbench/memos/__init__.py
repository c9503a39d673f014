"""Checks a memo: its claims, the words that it quotes and the provisions that it names."""
