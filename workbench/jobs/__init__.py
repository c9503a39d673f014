"""Runs the engine's long verbs durably, so that they survive a click, a reload and a restart."""
