"""Bulk RNA-seq: the airway experiment."""
