"""One module for each statement in the guide, in a folder for each chapter."""
