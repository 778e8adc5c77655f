"""All that touches the disk. Every file is read and written through a `Disk`."""
