"""What worker processes run. Arguments and results travel through a pipe."""
