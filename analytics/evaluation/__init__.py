"""Protocols that hide knowledge and measure how well a method finds it again.

Each gives a row per case with its `rank`, which is infinite where the case cannot be scored.
"""
