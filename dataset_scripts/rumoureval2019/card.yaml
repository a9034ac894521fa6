title: RumourEval-2019
homepage: https://competitions.codalab.org/competitions/19938
download_url: https://ndownloader.figshare.com/files/16188500
licence: cc-by-4.0
terms: CC BY 4.0, and Twitter's terms for the tweets. The makers ask that you cite their paper.
languages: [en]
from_twitter: true
description: |
  Twitter and Reddit threads about rumours, each post labelled with its stance (SemEval-2019 Task 7, subtask A).

  - The makers' support, deny, query and comment are `supporting`, `refuting`, `querying` and `discussing`.
    No post is `irrelevant`.
  - `claim` is the thread's source post; on Reddit, its title. The source post is a row too, and on Reddit its `text`
    adds the body to the title. `claim_id` is the thread's id.
  - `parent_id` and `depth` follow the makers' `structure.json`. HTML entities are unescaped.
  - Reddit's "load more" stubs have a label but are not posts, so they are left out; `[deleted]` posts stay. The shared
    task scored the stubs too, so its scores are on a slightly larger test set.
citation: |
  @inproceedings{gorrell-etal-2019-semeval,
    title = {{SemEval}-2019 Task 7: {RumourEval}, Determining Rumour Veracity and Support for Rumours},
    author = {Gorrell, Genevieve and Aker, Ahmet and Bontcheva, Kalina and Kochkina, Elena and Liakata, Maria and
              Zubiaga, Arkaitz and Derczynski, Leon},
    booktitle = {Proceedings of the 13th International Workshop on Semantic Evaluation},
    year = {2019},
    pages = {845--854}
  }
