title: Emergent
homepage: https://github.com/willferreira/mscproject
download_url: https://github.com/thanhan/fc-aaai18/archive/9e67c94f.zip
licence: null
terms: No licence was found. Ask the makers before you pass the data on.
languages: [en]
from_twitter: false
description: |
  News headlines, each labelled with its stance towards a rumoured claim.

  - The makers' for, against and observing are `supporting`, `refuting` and `discussing`.
  - **The makers have no dev set.** `validation` is a fixed 15% of their training claims (those whose ids have the
    lowest SHA-256), with all of their headlines. `train` plus `validation` is the makers' training set, and `test` is
    theirs unchanged.
citation: |
  @inproceedings{ferreira-vlachos-2016-emergent,
    title = {Emergent: a novel data-set for stance classification},
    author = {Ferreira, William and Vlachos, Andreas},
    booktitle = {Proceedings of NAACL-HLT},
    year = {2016}
  }
