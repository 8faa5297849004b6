"""Schedule: decide when each term is worked out, and turn symbols back into places.

After `unroll` a claim may be one large term over many cards. Worked out whole, it would make the
prover decide all those cards at once. So it is broken into small steps, between which tables merge:

    claim red(a) + red(b) + red(c) < 2    becomes    let x = red(a)
                                                     let y = red(b);  let s = x + y
                                                     let z = red(c);  let t = s + z;  claim t < 2

Three rules keep few things alive at once. A step that looks at no card goes just after the last of
its operands. A look at a card goes beside any earlier look at it, so that two summaries of the same
cards advance together. A look at a card that is about to be lost in a shuffle goes before that.

It is sound because only terms that cannot fail are moved, and such a term has one value wherever
its symbols are on the table. A term that can fail stays where it was, in the order written.

Some of this work is needed whatever the settings: a term must be worked out while its symbols are
on the table, and a shared term only once. With the pass switched off, nothing else is done.
"""
