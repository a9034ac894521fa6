title: Stanceosaurus
homepage: https://github.com/JonathanQZheng/Stanceosaurus
download_url: https://github.com/JonathanQZheng/Stanceosaurus/archive/53e7f51.zip
licence: null
terms: The makers state no licence, and offer the corpus for academic research. The tweets are under X's terms.
languages: [en, hi, ar, ru, es]
from_twitter: true
description: |
  Tweets in five languages, each labelled with its stance towards a fact-checked claim. English has `train`,
  `validation` and `test`, split by claim; the other configs are test sets.

  - **The makers publish tweet ids, not text.** `text` is empty until a tweet is hydrated, and training refuses rows
    without it, since a model would learn from the claim alone. `stanceosaurus dataset stanceosaurus` writes the id list
    with `--ids` and joins the text with `--tweets`. Deleted tweets keep their rows, with empty text.
  - `leaning` says which way a `discussing` tweet leans (`supporting`, `refuting` or `other`), and is null for the other
    labels. The 3-way labels are made from it.
  - **Hindi has no 3-way labels.** Its published columns are shifted by one: the label sits where the leaning should,
    and the leaning is lost. Its five labels are intact, and its `leaning` is null throughout.
  - `region` marks each English claim `regional` or `international`. It is **not the makers' labelling**, which is
    unpublished: it is model-labelled, unless this copy was built with `--regions`.
  - `id` is the tweet's id, and is not unique: a tweet can appear under two claims, and Spanish and Russian repeat some
    rows. `claim_id` is unique only within a config. `source` is the fact-checker that the claim came from.
citation: |
  @inproceedings{zheng-etal-2022-stanceosaurus,
    title = {Stanceosaurus: Classifying Stance Towards Multicultural Misinformation},
    author = {Zheng, Jonathan and Baheti, Ashutosh and Naous, Tarek and Xu, Wei and Ritter, Alan},
    booktitle = {Proceedings of EMNLP},
    year = {2022}
  }
  @article{lavrouk-etal-2024-stanceosaurus,
    title = {Stanceosaurus 2.0: Classifying Stance Towards {Russian} and {Spanish} Misinformation},
    author = {Lavrouk, Anton and Ligon, Ian and Naous, Tarek and Zheng, Jonathan and Ritter, Alan and Xu, Wei},
    journal = {arXiv:2402.03642},
    year = {2024}
  }
