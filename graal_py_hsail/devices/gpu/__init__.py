"""This package has what any card needs: a pool of memory, transfers, arrays and batches."""
