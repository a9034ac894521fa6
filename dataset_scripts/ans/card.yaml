title: "ANS: Arabic News Stance"
homepage: https://github.com/latynt/ans
download_url: https://github.com/latynt/ans/archive/9c5f313a.zip
licence: apache-2.0
terms: Apache-2.0. The makers ask that you cite their paper, and tune on the validation split only.
languages: [ar]
from_twitter: false
description: |
  Pairs of Arabic news titles, one of them paraphrased or corrupted.

  - The makers' agree, disagree and other are `supporting`, `refuting` and `irrelevant`.
  - `claim` is their `s1` and `text` their `s2`. They give no ids, so `id` is the split and row number, and `claim_id`
    a hash of the claim.
citation: |
  @inproceedings{khouja-2020-stance,
    title = {Stance Prediction and Claim Verification: An {Arabic} Perspective},
    author = {Khouja, Jude},
    booktitle = {Proceedings of the Third Workshop on Fact Extraction and VERification (FEVER)},
    year = {2020}
  }
