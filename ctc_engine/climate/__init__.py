"""What a classification is made to ask: what its types bring, how they change, and how models show them."""
