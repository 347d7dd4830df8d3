"""The figures that several blocks share."""
