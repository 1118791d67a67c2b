title: spacy-essay
description: >
  Train the tagger and the paragraph scorer on a corpus of essays, then evaluate and package the pipeline.
  To use your own corpus: spacy project run all . --vars.corpus PATH

vars:
  corpus: corpus/starter  # A JSONL file of records, or a folder of them.
  start_from: spacy_essay  # The pipeline whose heads to start from; "null" starts from nothing.
  name: essay_custom
  version: 0.1.0
  data: data  # For release and paper: the folder that holds PERSUADE as persuade*.csv or persuade*.csv.gz.
  essays: corpus/starter  # For annotate: files or a folder, as for analyze.
  round: round1  # Names the doccano projects, and the folder in annotation/.
  least_sure: 100
  annotators: ann1,ann2  # Users of the doccano at DOCCANO_URL.
  adjudicator: ann3
  rater: ann1  # For score-sheet.
  encoder: sentence-transformers/all-MiniLM-L6-v2  # For original: a name on Hugging Face, or a folder.
  epochs: 6  # For release: passes of the encoder over PERSUADE.
  release_steps: 2000  # For release: a multiple of 500, since the heads are scored and saved that often.
  paper_corpus: training/persuade  # For paper: a folder with train.spacy, dev.spacy and test.spacy.
  paper_essays: 2000  # For paper: how many training essays are parsed and learned from.
  background: training/paper-background.txt  # For paper: the topics' corpus; "" takes the training essays.
  spancat_steps: 2000  # For paper: two essays a step.
  persuade: --held-out corpus/persuade-split.json --fine-labels corpus/persuade-fine-labels.jsonl

directories: [training, metrics, packages]

workflows:
  all: [convert, train, evaluate, package]
  annotate: [doccano-export, doccano-push]
  adjudicate: [doccano-pull, doccano-agreement, doccano-adjudicate]
  retrain: [doccano-pull, doccano-merge, train-round, compare-round]
  original: [convert, original-encoder, train-original, evaluate-original]
  release: [adapt-encoder, convert-persuade, train-release, evaluate-release, ship]
  paper: [convert-persuade, paper-background, paper-sample, paper-train, paper-spancat, paper-off-topic, paper-tables]
  paper-discourse: [paper-sample, paper-train, paper-spancat, paper-tables]

commands:
  - name: convert
    help: Split the corpus into train, dev and test
    script:
      - python -m spacy_essay convert "${vars.corpus}" -o training/corpus
    deps: ["${vars.corpus}"]
    outputs: [training/corpus]

  - name: train
    help: Train the tagger and the paragraph scorer
    script:
      - >-
        python -m spacy train configs/train.cfg -o training/custom
        --paths.train training/corpus/train.spacy --paths.dev training/corpus/dev.spacy
        --paths.start_from "${vars.start_from}"
    deps: [configs/train.cfg, training/corpus]
    outputs: [training/custom/model-best]

  - name: evaluate
    help: Score the trained pipeline on the test essays
    script:
      - >-
        python -m spacy_essay evaluate training/custom/model-best training/corpus/test.spacy
        -o metrics/custom.json -o metrics/custom.html
    deps: [training/custom/model-best, training/corpus]
    outputs: [metrics/custom.json, metrics/custom.html]

  - name: package
    help: Build a package that pip can install
    script:
      - >-
        python -m spacy package training/custom/model-best packages --name ${vars.name} --version ${vars.version}
        --meta-path configs/package.json --build sdist --force
    deps: [training/custom/model-best, configs/package.json]
    outputs: ["packages/en_${vars.name}-${vars.version}/dist"]

  - name: doccano-export
    help: Pick the essays that the pipeline is least sure of, and a blind test share
    script:
      - >-
        python -m spacy_essay doccano export "${vars.essays}" -o "annotation/${vars.round}/tasks.jsonl"
        --least-sure ${vars.least_sure} --model "${vars.start_from}"
    deps: ["${vars.essays}"]
    outputs: ["annotation/${vars.round}/tasks.jsonl", "annotation/${vars.round}/tasks.essays.jsonl"]

  - name: doccano-push
    help: Give the tasks to the annotators
    script:
      - >-
        python -m spacy_essay doccano push "annotation/${vars.round}/tasks.jsonl" --project "${vars.round}"
        --annotator "${vars.annotators}"
    deps: ["annotation/${vars.round}/tasks.jsonl"]
    no_skip: true

  - name: score-sheet
    help: Write a spreadsheet for one rater's paragraph scores and off-topic judgements
    script:
      - >-
        python -m spacy_essay doccano sheet "annotation/${vars.round}/tasks.essays.jsonl"
        -o "annotation/${vars.round}/${vars.rater}.xlsx"
    deps: ["annotation/${vars.round}/tasks.essays.jsonl"]
    no_skip: true

  - name: doccano-pull
    help: Collect the confirmed essays
    script:
      - >-
        python -m spacy_essay doccano pull --project "${vars.round}" -o "annotation/${vars.round}/corpus.jsonl"
        --essays "annotation/${vars.round}/tasks.essays.jsonl"
    deps: ["annotation/${vars.round}/tasks.essays.jsonl"]
    outputs: ["annotation/${vars.round}/corpus.jsonl"]
    no_skip: true

  - name: doccano-agreement
    help: Measure how far the annotators agree
    script:
      - python -m spacy_essay doccano agreement "annotation/${vars.round}/corpus.jsonl" -o metrics/agreement.json
    deps: ["annotation/${vars.round}/corpus.jsonl"]
    outputs: [metrics/agreement.json]

  - name: doccano-adjudicate
    help: Give the disagreements to the third annotator, and list three-way splits in discussion.xlsx
    script:
      - >-
        python -m spacy_essay doccano adjudicate "annotation/${vars.round}/corpus.jsonl"
        -o "annotation/${vars.round}/third.jsonl"
      - >-
        python -m spacy_essay doccano push "annotation/${vars.round}/third.jsonl" --project "${vars.round}"
        --annotator "${vars.adjudicator}"
    deps: ["annotation/${vars.round}/corpus.jsonl"]
    outputs: ["annotation/${vars.round}/third.jsonl"]
    no_skip: true

  - name: doccano-merge
    help: Add the round's score and discussion sheets to its corpus
    script:
      - >-
        python -m spacy_essay doccano merge "annotation/${vars.round}/corpus.jsonl" "annotation/${vars.round}"
        -o "annotation/${vars.round}/gold.jsonl"
    deps: ["annotation/${vars.round}/corpus.jsonl"]
    outputs: ["annotation/${vars.round}/gold.jsonl"]
    no_skip: true

  - name: train-round
    help: Train on the round's corpus, from the weights that made the suggestions
    script:
      - python -m spacy_essay convert "annotation/${vars.round}/gold.jsonl" -o "training/${vars.round}"
      - >-
        python -m spacy train configs/train.cfg -o "training/${vars.round}" --paths.start_from "${vars.start_from}"
        --paths.train "training/${vars.round}/train.spacy" --paths.dev "training/${vars.round}/dev.spacy"
    deps: [configs/train.cfg, "annotation/${vars.round}/gold.jsonl"]
    outputs: ["training/${vars.round}/model-best", "training/${vars.round}/test.spacy"]

  - name: compare-round
    help: Score the pipeline before and after the round, on the blind test share
    script:
      - >-
        python -m spacy_essay evaluate "${vars.start_from}" "training/${vars.round}/test.spacy"
        --compare "training/${vars.round}/model-best" -o "metrics/${vars.round}.json" -o "metrics/${vars.round}.html"
    deps: ["training/${vars.round}/model-best", "training/${vars.round}/test.spacy"]
    outputs: ["metrics/${vars.round}.json", "metrics/${vars.round}.html"]

  - name: original-encoder
    help: Fetch the unadapted encoder, and learn topics and relevance without PERSUADE (needs the adapt extra)
    script:
      - >-
        python -m spacy_essay original-encoder training/corpus/train.spacy corpus/prompts -o training/base
        --name "${vars.encoder}"
    deps: [training/corpus, corpus/prompts]
    outputs: [training/base]

  - name: train-original
    help: Train the tagger and the paragraph scorer from nothing, on that encoder
    script:
      - >-
        python -m spacy train configs/train.cfg -o training/original
        --paths.train training/corpus/train.spacy --paths.dev training/corpus/dev.spacy
        --paths.encoder training/base/essay_encoder --paths.keep_from training/base --paths.start_from null
        --training.optimizer.learn_rate 0.002
    deps: [configs/train.cfg, training/corpus, training/base]
    outputs: [training/original/model-best]

  - name: evaluate-original
    help: Score that pipeline on the test essays
    script:
      - python -m spacy_essay evaluate training/original/model-best training/corpus/test.spacy -o metrics/original.json
    deps: [training/original/model-best, training/corpus]
    outputs: [metrics/original.json]

  - name: adapt-encoder
    help: Train the encoder on PERSUADE (needs the adapt extra)
    script:
      - python -m spacy_essay adapt "${vars.data}" -o training/encoder --epochs ${vars.epochs} ${vars.persuade}
    deps: ["${vars.data}", corpus/persuade-split.json, corpus/persuade-fine-labels.jsonl]
    outputs: [training/encoder/network.onnx, training/encoder/lexicon.npz]

  - name: convert-persuade
    help: Turn PERSUADE into train, dev and test
    script:
      - python -m spacy_essay convert-persuade "${vars.data}" -o training/persuade --extra corpus/prompts ${vars.persuade}
    deps: ["${vars.data}", corpus/persuade-split.json, corpus/persuade-fine-labels.jsonl, corpus/prompts]
    outputs: [training/persuade]

  - name: train-release
    help: Train every other component from nothing, on the new encoder
    script:
      - >-
        python -m spacy train configs/train.cfg -o training/release
        --paths.train training/persuade/train.spacy --paths.dev training/persuade/dev.spacy
        --paths.encoder training/encoder --paths.start_from null --paths.keep_from null
        --training.batcher.size 32 --training.optimizer.learn_rate 0.001
        --training.max_steps ${vars.release_steps} --training.eval_frequency 500 --training.patience 0
    deps: [configs/train.cfg, training/persuade, training/encoder/network.onnx, training/encoder/lexicon.npz]
    outputs: [training/release/model-best]

  - name: evaluate-release
    help: Score the new pipeline on PERSUADE's test essays
    script:
      - python -m spacy_essay evaluate training/release/model-best training/persuade/test.spacy -o metrics/release.json
    deps: [training/release/model-best, training/persuade]
    outputs: [metrics/release.json]

  - name: ship
    help: Put the new pipeline in the package
    script:
      - python scripts/ship.py training/release/model-best spacy_essay
    deps: [training/release/model-best]
    outputs: [spacy_essay/model]

  - name: paper-sample
    help: Draw the essays that the papers' methods and spancat learn from
    script:
      - python scripts/paper/sample.py "${vars.paper_corpus}" training/paper-sample --train-essays ${vars.paper_essays}
    deps: ["${vars.paper_corpus}", scripts/paper/sample.py]
    outputs: [training/paper-sample]

  - name: paper-background
    help: Write the background corpus for the first paper's topics and word vectors
    script:
      - python scripts/paper/off_topic.py background "${vars.data}" "${vars.background}"
    deps: ["${vars.data}", scripts/paper/off_topic.py]
    outputs: ["${vars.background}"]

  - name: paper-train
    help: Train the papers' pipeline, the other two classifiers and the ablation (needs the papers extra, en_core_web_sm and _lg)
    script:
      - >-
        python scripts/paper/train.py configs/paper.cfg training/paper-sample training/paper training/paper-variants
        --background "${vars.background}"
    deps: [configs/paper.cfg, training/paper-sample, scripts/paper/train.py]
    outputs: [training/paper, training/paper-variants]

  - name: paper-spancat
    help: Train spaCy's stock spancat_singlelabel on the same sentences
    script:
      - >-
        python -m spacy train configs/spancat.cfg -o training/paper-spancat --training.max_steps ${vars.spancat_steps}
        --paths.train training/paper-sample/train-single.spacy --paths.dev training/paper-sample/dev-single.spacy
    deps: [configs/spancat.cfg, training/paper-sample]
    outputs: [training/paper-spancat/model-best]

  - name: paper-off-topic
    help: Print the first paper's table
    script:
      - python scripts/paper/off_topic.py table configs/paper.cfg "${vars.data}" --output metrics/paper/off-topic.md
    deps: [configs/paper.cfg, "${vars.data}", scripts/paper/off_topic.py]
    outputs: [metrics/paper/off-topic.md]

  - name: paper-tables
    help: Print the second paper's tables
    script:
      - >-
        python scripts/paper/tables.py training/paper training/paper-variants training/paper-spancat/model-best
        "${vars.paper_corpus}/test.spacy" metrics/paper/discourse
    deps: [training/paper, training/paper-variants, training/paper-spancat/model-best, "${vars.paper_corpus}", scripts/paper/tables.py]
    outputs: [metrics/paper/discourse.md, metrics/paper/discourse.json, metrics/paper/discourse.html]
