"""Questions about the user's own numbers: a certificate, a sample size, a comparison or a plot."""
