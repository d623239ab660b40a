"""Machines: threads and devices, compiled kernels, progress, pretrained models."""
