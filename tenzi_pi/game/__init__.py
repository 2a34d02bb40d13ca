"""The rules of Tenzi. Pure: time comes in as numbers."""
