"""The rules that make statements. Only this package calls ``kernel.derive``, their one constructor."""
