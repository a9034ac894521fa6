title: Perspectrum
homepage: https://github.com/CogComp/perspectrum
download_url: https://github.com/CogComp/perspectrum/archive/b42c27b8.zip
licence: cc-by-sa-4.0
terms: CC BY-SA 4.0. Credit the makers, and share what you derive from it under the same licence.
languages: [en]
from_twitter: false
description: |
  Arguments from debate sites, each labelled as supporting or undermining a claim.

  - The makers' SUPPORT and UNDERMINE are `supporting` and `refuting`.
  - There is one row for each wording in each cluster of equivalent arguments; `id` is claim, cluster and wording.
    `source` is the debate site. The evidence paragraphs are not included.
citation: |
  @inproceedings{chen-etal-2019-seeing,
    title = {Seeing Things from a Different Angle: Discovering Diverse Perspectives about Claims},
    author = {Chen, Sihao and Khashabi, Daniel and Yin, Wenpeng and Callison-Burch, Chris and Roth, Dan},
    booktitle = {Proceedings of NAACL-HLT},
    year = {2019}
  }
