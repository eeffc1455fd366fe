"""Microbiome: the GlobalPatterns survey."""
