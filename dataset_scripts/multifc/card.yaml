title: MultiFC
homepage: https://copenlu.github.io/publication/2019_emnlp_augenstein/
download_url: https://www.copenlu.com/publication/2019_emnlp_augenstein/MultiFC_Codalab.zip
licence: null
terms: No licence was found. Ask the makers before you pass the data on.
languages: [en]
from_twitter: false
description: |
  Claims from 26 fact-checking sites, each with the site's own verdict, its metadata, and search results as evidence.

  - `label` is a string, since every `site` has its own set: `none` is a real label, and goop's are digits. It is null
    in `test`, whose labels the makers withhold.
  - `evidence` is in search rank order, and is empty for some claims. Missing metadata is null, or an empty list.
    Every row is kept, those with an empty claim too.
  - **`reason`, `article_title`, `claim_url`, `checker`, `publish_date` and `claim_date` are not model inputs.** They
    describe the fact-check: `reason` states the verdict, and the headline and address often do.
  - **The evidence can leak the verdict.** Many snippets come from fact-checking sites, some from the claim's own check.
  - A few sites have almost no validation claims, so averages over sites are noisy.
citation: |
  @inproceedings{augenstein-etal-2019-multifc,
    title = {{MultiFC}: A Real-World Multi-Domain Dataset for Evidence-Based Fact Checking of Claims},
    author = {Augenstein, Isabelle and Lioma, Christina and Wang, Dongsheng and Chaves Lima, Lucas and
              Hansen, Casper and Hansen, Christian and Simonsen, Jakob Grue},
    booktitle = {Proceedings of EMNLP-IJCNLP},
    year = {2019}
  }
