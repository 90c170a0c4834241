"""Writes what people read: feedback pages, CSV files and the class report."""
