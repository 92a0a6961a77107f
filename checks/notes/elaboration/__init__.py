"""From premises and assertions to typed terms and claims."""
