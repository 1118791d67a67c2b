title: spacy-essay
description: >
  Train the tagger and the paragraph scorer on a corpus of essays, then evaluate and package the pipeline.
  To use your own corpus: spacy project run all . --vars.corpus PATH

vars:
  corpus: corpus/starter  # A JSONL file of records, or a folder of them.
  start_from: spacy_essay  # The pipeline whose heads to start from; "null" starts from nothing.
  name: essay_custom
  version: 0.1.0
  data: data  # For release: the folder that holds PERSUADE as persuade*.csv or persuade*.csv.gz.
  encoder: sentence-transformers/all-MiniLM-L6-v2  # For original: a name on Hugging Face, or a folder.
  epochs: 6  # For release: passes of the encoder over PERSUADE.
  release_steps: 2000
  persuade: --held-out corpus/persuade-split.json --fine-labels corpus/persuade-fine-labels.jsonl

directories: [training, metrics, packages]

workflows:
  all: [convert, train, evaluate, package]
  original: [convert, original-encoder, train-original, evaluate-original]
  release: [adapt-encoder, convert-persuade, train-release, evaluate-release, ship]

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
