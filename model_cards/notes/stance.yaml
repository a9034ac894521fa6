# What run.json cannot know. After an edit: python -m stanceosaurus_hf.hub.bundled_cards
title: Stance detection, English
lead: >-
  A LoRA adapter and a head over an English NLI encoder, with five labels and leanings.
  Its scores on test sets are in the project's `docs/scores.md`.
license: other  # The Hub's identifier. Some of the training data states no licence, so no standard one fits.
limits:
  - Much of its training data is model-written or model-labelled, and no person has checked it. Scores on such data are
    no stand-in for scores on people's labels.
  - It misses over a third of the real replies that take a side, which tend to be indirect.
  - Its confidence is calibrated on its dev sets, and may be off on other kinds of text.
  - The plain call reads no parent. Only the pipeline and the scorer give a bare "that's not true" its side through one.
  - It misses much sarcasm and slang.
  - The irrelevant label has been tested only on model-labelled posts.
# By name, each source of the recipe that is not a catalogue corpus. The terms of `made_from` are added.
sources:
  real-posts-train:
    title: Real posts under model-written claims, model-labelled
    made_from: [checkthat21, checkthat22, x-claim]
  real-posts:
    title: Real posts on held-out stories, model-labelled
    made_from: [checkthat21, checkthat22, x-claim]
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
  srq:
    title: Replies and quotes on Twitter, labelled by people (Villa-Cox et al.)
    terms: None stated.
  disbelief:
    title: Replies to fact-checked tweets, labelled by people (Jiang et al. 2020), under model-written claims
    terms: None stated.
  sides-train: &sides
    title: Real posts and replies under model-written claims, model-labelled by side
    terms: >-
      Posts of srq, the SubReddit agreement set, MultiPICo, CheckThat! 2025 and SemEval-2016, which state no terms.
    made_from: [rumoureval2019, checkthat22]
  written-threads:
    title: Model-written threads
    terms: MIT, as part of this project.
  bare-replies:
    <<: *sides
    title: Model-written bare reactions under the training posts, labelled by rule
  sides-validation:
    <<: *sides
    title: Real posts and replies of held-out threads, model-labelled by side
  agreement:
    <<: *sides
    title: Real replies with their parents as the claims, model-labelled by side
  bare-agreement:
    <<: *sides
    title: Model-written bare reactions with training posts as the claims, labelled by rule
  emoji-agreement:
    <<: *sides
    title: Emoji with training posts as the claims, labelled by rule
  healthver:
    title: HealthVer's claims and passages, labelled by people; not trained on
    made_from: [healthver]
  climate-fever:
    title: CLIMATE-FEVER's claims and sentences, labelled by people; not trained on
    made_from: [climate-fever]
