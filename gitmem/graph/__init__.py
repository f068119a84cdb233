"""The memories as a graph: choosing a part of it, drawing it, and querying it."""
