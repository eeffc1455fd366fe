"""The science: data sets, methods, studies and figures."""
