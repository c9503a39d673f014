"""Checks a claim graph: schema, refetch, bind, propagate, summarise."""
