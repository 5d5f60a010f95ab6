"""What the packages arenad and botstrikes share: the C library, its handles and its errors."""
