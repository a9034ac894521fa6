# What run.json cannot know. After an edit: python -m stanceosaurus_hf.hub.bundled_cards
title: Stance detection, multilingual
lead: >-
  A LoRA adapter and a head over a multilingual NLI encoder, with five labels and leanings.
  Its scores on test sets are in the project's `docs/scores.md`.
license: other  # The Hub's identifier. Some of the training data states no licence, so no standard one fits.
languages: [en, hi, ar, es, ru, zh, de, pt, fr]  # Those with most of its training data.
limits:
  - Much of its training data is model-written or model-labelled, and no person has checked it. Scores on such data are
    no stand-in for scores on people's labels.
  - It often misses denials among real replies, which tend to be indirect.
  - Its confidence is calibrated on a Chinese and an English corpus that it never trained on, and may be off elsewhere.
  - The plain call reads no parent. Only the pipeline and the scorer give a bare "that's not true" its side through one.
  - Its irrelevant label, and its sides in every language but Chinese, have been tested only on model-labelled posts.
# By name, each source of the recipe that is not a catalogue corpus. The terms of `made_from` are added.
sources:
  real-posts-train:
    title: Real posts under model-written claims, model-labelled
    made_from: [checkthat21, checkthat22, x-claim, ruarg]
  real-posts-ar:
    title: Real Arabic posts on held-out stories, model-labelled
    made_from: [checkthat21, checkthat22]
  real-posts-es:
    title: Real Spanish posts on held-out stories, model-labelled
    made_from: [checkthat22]
  real-posts-hi:
    title: Real Hindi posts on held-out stories, model-labelled
    made_from: [x-claim]
  real-posts-ru:
    title: Real Russian comments on held-out stories, model-labelled
    made_from: [ruarg]
  rumoureval-refined:
    title: RumourEval-2019 train, its comments model-labelled for leaning and relevance
    made_from: [rumoureval2019]
  rumoureval-restated:
    title: The same threads under model-written one-sentence claims
    made_from: [rumoureval2019]
  written:
    title: Model-written posts and claims
    terms: MIT, as part of this project.
  written-held-out:
    title: Model-written posts on held-out claims
    terms: MIT, as part of this project.
  multifc:
    title: MultiFC train snippets, model-labelled, and headlines labelled by rule
    made_from: [multifc]
  mined:
    title: RumourEval and model-written posts paired with unrelated claims, as irrelevant
    made_from: [rumoureval2019, multifc]
  news-threads:
    title: Model-written news posts and replies
    terms: MIT, as part of this project.
  reactions:
    title: Model-written bare reactions under model-written posts, labelled by rule
    terms: MIT, as part of this project.
  unrelated:
    title: Model-written posts paired with random claims, as irrelevant
    terms: MIT, as part of this project.
  quoting:
    title: Model-written posts that quote another, labelled by rule
    terms: MIT, as part of this project.
  buried:
    title: Model-written posts joined with others that take no side
    terms: MIT, as part of this project.
  sides-train: &sides
    title: Real posts and replies under model-written claims, model-labelled by side
    terms: >-
      Posts of CHECKED (academic use only), Constraint 2021 (research only), FakeWhatsApp.Br (GPL-3), and of ZS-CSD,
      MultiPICo, the German Reddit stance set, CheckThat! 2025, FakeTweet.Br and Mawqif, which state no terms.
    made_from: [checkthat22, ruarg]
  written-threads:
    title: Model-written threads
    terms: MIT, as part of this project.
  bare-replies:
    <<: *sides
    title: Model-written bare reactions under the training posts, labelled by rule
  sides-zh:
    <<: *sides
    title: Chinese posts of held-out threads, model-labelled by side
  sides-ar:
    <<: *sides
    title: Arabic posts of held-out threads, model-labelled by side
  sides-es:
    <<: *sides
    title: Spanish posts of held-out threads, model-labelled by side
  sides-hi:
    <<: *sides
    title: Hindi posts of held-out threads, model-labelled by side
  sides-ru:
    <<: *sides
    title: Russian posts of held-out threads, model-labelled by side
  sides-de-fr-pt:
    <<: *sides
    title: German, French and Portuguese posts of held-out threads, model-labelled by side
  real-posts:
    title: Real posts on held-out stories, model-labelled
    made_from: [checkthat21, checkthat22, x-claim, ruarg]
  agreement:
    <<: *sides
    title: Real replies with their parents as the claims, model-labelled by side
  bare-agreement:
    <<: *sides
    title: Model-written bare reactions with training posts as the claims, labelled by rule
  written-agreement:
    title: Model-written replies with their parents as the claims
    terms: MIT, as part of this project.
  srq: &srq
    title: English replies and quotes on Twitter, labelled by people (Villa-Cox et al.)
    terms: None stated.
  people-train: *srq
  disbelief:
    title: English replies to fact-checked tweets, labelled by people (Jiang et al. 2020), under model-written claims
    terms: None stated.
  zs-csd:
    title: Chinese conversations of ZS-CSD, labelled by people
    terms: None stated.
  c-stance:
    title: Chinese posts of C-STANCE, labelled by people (Zhao et al. 2023); not trained on
    terms: None stated.
  reddit-agreement:
    title: English replies on Reddit, labelled by people (Lei and Huang 2022); not trained on
    terms: None stated.
