vars:
  - code: src/corpusmill

stages:
  collect:
    cmd: python -P stages/collect.py
    deps:
      - stages/collect.py
      - ${code}/core
      - ${code}/readers
      - ${code}/clean
      - ${code}/collect
      - data/lists/urls.txt
    params:
      - collect
      - clean.mask
    outs:
      - data/collected:
          push: false
      - data/ledger/collect
    metrics:
      - metrics/collect.json:
          cache: false

  clean:
    cmd: python -P stages/clean.py
    deps:
      - stages/clean.py
      - ${code}/core
      - ${code}/readers
      - ${code}/clean
      - data/raw
      - data/collected
      - data/lists/glossary.csv
    params:
      - clean
    outs:
      - data/cleaned
      - data/ledger/clean
    metrics:
      - metrics/clean.json:
          cache: false
          persist: true # turns DVC's run cache off, so that a deleted source always leaves the read cache too

  filter:
    cmd: python -P stages/filter.py
    deps:
      - stages/filter.py
      - ${code}/core
      - ${code}/readers
      - ${code}/filter
      - data/lists/filter
      - data/cleaned
    params:
      - filter
    outs:
      - data/filtered
      - data/ledger/filter
    metrics:
      - metrics/filter.json:
          cache: false

  dedup:
    cmd: python -P stages/dedup.py
    deps:
      - stages/dedup.py
      - ${code}/core
      - ${code}/readers
      - ${code}/clean
      - ${code}/dedup
      - data/filtered
      - data/exclude
    params:
      - sources
      - clean
      - dedup
    outs:
      - data/deduped
      - data/ledger/dedup
    metrics:
      - metrics/dedup.json:
          cache: false

  chunk:
    cmd: python -P stages/chunk.py
    deps:
      - stages/chunk.py
      - ${code}/core
      - ${code}/chunk
      - data/deduped
      - data/ledger/dedup
    params:
      - markers
      - chunk
    outs:
      - data/chunks
    metrics:
      - metrics/chunk.json:
          cache: false

  checker:
    cmd: python -P stages/checker.py
    deps:
      - stages/checker.py
      - ${code}/core
      - ${code}/readers
      - ${code}/segment
      - ${code}/quality
      - data/labels
    params:
      - checker
      - markers
    outs:
      - models/checker
    metrics:
      - metrics/checker.json:
          cache: false

  score:
    cmd: python -P stages/score.py
    deps:
      - stages/score.py
      - ${code}/core
      - ${code}/readers
      - ${code}/segment
      - ${code}/quality
      - data/chunks
      - data/lists/keywords.txt
      - models/checker
    params:
      - score
      - sources
      - markers
    outs:
      - data/scored
      - data/ledger/score
    metrics:
      - metrics/score.json:
          cache: false

  profile:
    cmd: python -P stages/profile.py
    deps:
      - stages/profile.py
      - ${code}/core
      - ${code}/readers
      - ${code}/filter
      - ${code}/segment
      - ${code}/profile
      - data/lists/profile
      - data/deduped
      - data/ledger/dedup
    params:
      - profile
    outs:
      - data/profile
    metrics:
      - metrics/profile.json:
          cache: false

  wiki:
    cmd: python -P stages/wiki.py
    deps:
      - stages/wiki.py
      - ${code}/core
      - ${code}/generate
      - data/deduped
      - data/reviews
      - prompts/wiki.zh.md
      - prompts/wiki.en.md
      - prompts/retry.zh.md
      - prompts/retry.en.md
    params:
      - llm
      - wiki
    outs:
      - data/wiki
      - data/ledger/wiki
      - data/replies/wiki
    metrics:
      - metrics/wiki.json:
          cache: false

  samples:
    cmd: python -P stages/samples.py
    deps:
      - stages/samples.py
      - ${code}/core
      - ${code}/generate
      - data/scored
      - data/reviews
      - prompts/samples
      - prompts/retry.zh.md
      - prompts/retry.en.md
    params:
      - markers
      - llm
      - samples
    outs:
      - data/samples
      - data/ledger/samples
      - data/replies/samples
      - data/unreviewed
    metrics:
      - metrics/samples.json:
          cache: false

  dataset:
    cmd: python -P stages/dataset.py
    deps:
      - stages/dataset.py
      - ${code}/core
      - ${code}/readers
      - ${code}/chunk
      - ${code}/dataset
      - data/scored
      - data/samples
      - data/wiki
    params:
      - sources
      - markers
      - chunk
      - dataset
    outs:
      - data/dataset
      - data/ledger/dataset
    metrics:
      - metrics/dataset.json:
          cache: false

  tokenize:
    cmd: python -P stages/tokenize.py
    deps:
      - stages/tokenize.py
      - ${code}/core
      - ${code}/readers
      - ${code}/clean
      - ${code}/chunk
      - ${code}/dataset
      - ${code}/tokens
      - data/dataset
    params:
      - clean.mask
      - markers
      - tokenize
    outs:
      - models/tokenizer
      - data/tokens
    metrics:
      - metrics/tokenize.json:
          cache: false

  validate:
    cmd: python -P stages/validate.py
    deps:
      - stages/validate.py
      - ${code}/core
      - ${code}/readers
      - ${code}/clean
      - ${code}/chunk
      - ${code}/dataset
      - ${code}/validate
      - ${code}/gates
      - data/dataset
      - data/deduped
      - data/chunks
      - metrics/collect.json
      - metrics/clean.json
      - metrics/filter.json
      - metrics/dedup.json
      - metrics/chunk.json
      - metrics/checker.json
      - metrics/score.json
      - metrics/profile.json
      - metrics/wiki.json
      - metrics/samples.json
      - metrics/dataset.json
    params:
      - clean.mask
      - markers
      - dataset.format
      - dataset.parquet
      - dataset.end_tokens
      - validate
      - gates
    metrics:
      - metrics/validate.json:
          cache: false

  report:
    cmd: python -P stages/report.py
    deps:
      - stages/report.py
      - ${code}/core
      - ${code}/report
      - data/cleaned
      - data/filtered
      - data/deduped
      - data/chunks
      - data/scored
      - data/wiki
      - data/profile
      - data/ledger/collect
      - data/ledger/clean
      - data/ledger/filter
      - data/ledger/dedup
      - data/ledger/score
      - data/ledger/wiki
      - data/ledger/samples
      - data/ledger/dataset
      - metrics/collect.json
      - metrics/clean.json
      - metrics/filter.json
      - metrics/dedup.json
      - metrics/chunk.json
      - metrics/checker.json
      - metrics/score.json
      - metrics/profile.json
      - metrics/wiki.json
      - metrics/samples.json
      - metrics/dataset.json
      - metrics/validate.json
    params:
      - report
    outs:
      - reports/index.html
    metrics:
      - metrics/report.json:
          cache: false
          persist: true # as in clean: a deleted source then leaves this stage's side cache too
    plots:
      - reports/plots/document_length.csv: {template: bar_horizontal, x: count, y: chars, title: Documents by length}
      - reports/plots/chunk_length.csv: {template: linear, x: chars, y: count, title: Chunks by length}
      - reports/plots/quality.csv: {template: linear, x: score, y: count, title: Chunks by quality}
      - reports/plots/grades.csv: {template: bar_horizontal, x: count, y: grade, title: Chunks by grade}
      - reports/plots/languages.csv: {template: bar_horizontal, x: count, y: language, title: Documents by language}
      - reports/plots/sources.csv: {template: bar_horizontal, x: count, y: folder, title: Documents by top folder}
      - reports/plots/drops.csv: {template: bar_horizontal, x: count, y: reason, title: Drops by reason}

  track:
    cmd: python -P stages/track.py
    deps:
      - stages/track.py
      - ${code}/core
      - ${code}/tracking
      - data/cleaned
      - data/filtered
      - data/deduped
      - data/chunks
      - models/checker
      - data/scored
      - data/wiki
      - data/samples
      - data/dataset
      - metrics/collect.json
      - metrics/clean.json
      - metrics/filter.json
      - metrics/dedup.json
      - metrics/chunk.json
      - metrics/checker.json
      - metrics/score.json
      - metrics/profile.json
      - metrics/wiki.json
      - metrics/samples.json
      - metrics/dataset.json
      - metrics/validate.json
    params:
      - sources
      - collect
      - clean
      - filter
      - dedup
      - markers
      - chunk
      - checker
      - score
      - profile
      - llm
      - wiki
      - samples
      - dataset
      - validate
      - gates
    outs:
      - .corpusmill/stamps/track
    metrics:
      - metrics/track.json:
          cache: false

  gate:
    cmd: python -P stages/gate.py
    deps:
      - stages/gate.py
      - ${code}/core
      - ${code}/gates
      - metrics/validate.json
      - reports/index.html
      - .corpusmill/stamps/track
    outs:
      - .corpusmill/stamps/gate
    metrics:
      - metrics/gate.json:
          cache: false

  train:
    foreach: ${train.runs}
    do:
      cmd: python -P stages/train.py "${key}"
      deps:
        - stages/train.py
        - ${code}/core
        - ${code}/tracking
        - ${code}/train
        - .corpusmill/stamps/gate
        - data/dataset
      params:
        - markers
        - train.defaults
        - train.runs.${key}
      outs:
        - models/finetuned/${key}
        - data/ledger/train/${key}.jsonl
      metrics:
        - metrics/train/${key}.json:
            cache: false
      plots:
        - metrics/plots/train/${key}.json:
            cache: false
            x: update
            y: loss
            title: Training loss

  evaluate:
    foreach: ${train.runs}
    do:
      cmd: python -P stages/evaluate.py "${key}"
      deps:
        - stages/evaluate.py
        - ${code}/core
        - ${code}/readers
        - ${code}/clean
        - ${code}/tracking
        - ${code}/train
        - ${code}/evaluate
        - models/finetuned/${key}
        - data/dataset
        - data/lists/evaluate
      params:
        - clean.mask
        - markers
        - evaluate
      outs:
        - models/evaluation/${key}.json
      metrics:
        - metrics/evaluate/${key}.json:
            cache: false
      plots:
        - metrics/plots/evaluate/${key}.json:
            cache: false
            template: bar_horizontal
            x: change
            y: group
            title: Held-out loss, tuned less base
        - metrics/plots/worst/${key}.json:
            cache: false
            template: bar_horizontal
            x: tuned_loss
            y: row
            title: Held-out rows with the highest loss
