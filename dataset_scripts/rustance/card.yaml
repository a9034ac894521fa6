title: RuStance
homepage: https://github.com/lozhn/rustance
download_url: https://github.com/lozhn/rustance/archive/712c6b8a.zip
licence: cc-by-4.0
terms: CC BY 4.0, and Twitter's terms for the replies that are tweets.
languages: [ru]
from_twitter: true
description: |
  Russian tweets and comments that reply to news items, with RumourEval's four labels. **It is a test set only.**

  - The makers' s, d, q and c are `supporting`, `refuting`, `querying` and `discussing`.
  - `claim` is the news item's title. The makers give no ids, so `id` is the row number and `claim_id` a hash of the
    claim.
citation: |
  @inproceedings{lozhnikov-etal-2018-stance,
    title = {Stance Prediction for {Russian}: Data and Analysis},
    author = {Lozhnikov, Nikita and Derczynski, Leon and Mazzara, Manuel},
    booktitle = {International Conference in Software Engineering for Defence Applications},
    year = {2018}
  }
