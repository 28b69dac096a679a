"""Text to words. There are three ways, because each must keep what another throws away.

`folding` spells words as the engine does, for names and queries: no marks, and ø is o.
`terms` gives the stems that suggestions compare. Its stemmers need letters such as ø.
`tokens` keeps accents, punctuation, emoji and offsets, from which sentiment reads and quotes.

The last two read every review of a build, and stored models hold what they give. So they work on
many texts at once, and their output must not change.
"""
