# Each stage reruns when a section that it reads changes. docs/params.md explains how to set them.

sources: # what each folder or file below data/raw is
  default_trust: 0.6 # where no rule gives one
  rules: # the first match counts; each has match, and any of trust, domain and scenario
    - {match: policies, trust: 0.95}
    - {match: manuals, trust: 0.95}
    - {match: support, trust: 0.75}
    - {match: web, trust: 0.45}

collect: # fetch the pages listed in data/lists/urls.txt
  enabled: false # while false, no request is made
  allowed_domains: [] # such as [example.com]; subdomains count, and redirects are held to it too
  delay_seconds: 1.0 # between requests to one host; a longer Crawl-delay in robots.txt wins
  max_seconds: 30.0 # for one request, from connecting to its last byte
  max_page_mb: 20 # a larger page goes to the ledger
  user_agent: corpusmill # sent with each request, and looked up in robots.txt

clean:
  read: # how files are opened
    text_fields: [text, content, utterances, body, messages, conversations, conversation, dialogue, dialog, 内容, 正文, 文本, 对话, 对话内容, 消息内容] # a record's text is the first of these that is filled
    question_fields: [question, instruction, prompt, query, input, 问题, 问题描述, 提问] # with no text field, the user's turn
    answer_fields: [answer, output, response, completion, 答案, 回答, 回复, 解决方案] # and the assistant's turn
    ocr: true # read images, and PDF pages that have no text
    max_file_mb: 500 # for formats that are opened whole; record files and dumps stream
    max_document_mb: 50 # for one document or record
    max_unpacked_mb: 20000 # for one archive or compressed file, once unpacked
    max_ratio: 200 # how many times its own size it may unpack to, once past 50 MB
    max_nesting: 3 # archives and attachments inside each other
    max_seconds: 3600 # for reading one file
  normalise: # prose only; terms are unified by data/lists/glossary.csv
    characters: true # zero-width characters, full-width letters and digits, radical look-alikes
    ruby: true # remove pinyin and zhuyin annotations
    simplify: true # convert documents in traditional characters
    dates: false # write dates as 2024-03-05
    money: false # write yuan as 100元
    units: false # write metric units as 5 kg
    urls: false # replace URLs with [URL]
  mask: # personal data becomes [PHONE_MASKED] and the like
    types: [phone, id_card, bank_card, email, passport, secret, account, name, address] # what is masked
    patterns: {} # your own, such as {staff_id: 'EMP-\d{6}'}
    allow: [] # values that stay, such as ["400-555-0100", "@example.com"]
    model: "" # for names and addresses in running text: a CRF file, or a Hugging Face name or folder

filter: # each rule's name is also its ledger reason and its metric; word lists are in data/lists/filter
  min_chars: 30 # the limit of too_short
  too_short:
    enabled: true # drop documents under min_chars
  too_long:
    enabled: true # drop documents over max_chars
    max_chars: 50000000 # far above a book
  blocked_words:
    enabled: true # drop documents that hold a word of blocked_words.txt
  sensitive_words:
    enabled: true # drop documents that often use words of sensitive_words.txt
    max_per_1000_chars: 1.0 # 0 drops on the first use
  boilerplate:
    enabled: true # remove disclaimers, sign-offs and the lines of boilerplate_lines.txt
  garbled:
    enabled: true # drop mojibake and undecoded escapes
    max_share: 0.2 # of the characters
  symbols:
    enabled: true # drop prose that is largely punctuation or emoji
    max_share: 0.4 # of the characters
  advert:
    enabled: true # drop sales pitches
    max_share: 0.4 # of the prose, in sentences that sell
  menu:
    enabled: true # drop pages that are only navigation
    max_share: 0.3 # of the entries, that name a part of a site
  repetition:
    enabled: true # drop loops
    max_share: 0.6 # of the phrases, that were said shortly before
  keyword_stuffing:
    enabled: true # drop strings of search keywords
    max_share: 0.45 # of the words, that are much-used keywords
  language:
    enabled: true # drop other languages; documents are tagged either way
    keep: [zh, en] # ISO 639 codes
    min_share: 0.3 # of the prose, in those languages
    remove_paragraphs: true # remove other languages' paragraphs from a mixed document
  few_sentences:
    enabled: true # drop web pages with next to no prose
    min_sentences: 3 # unless the page has a table or code
    formats: [html, htm, warc, wet] # what counts as the web; [] is every format
  machine_text:
    enabled: false # drop machine-written text; learns from your machine_text.jsonl
    max_probability: 0.8 # that a machine wrote it
  by_source: # overrides of anything above, by folder, file or glob below data/raw
    collected: {min_chars: 500, too_long: {max_chars: 500000}} # pages fetched by collect

dedup:
  method: minhash # how near copies are found: minhash, simhash, or exact for none
  similarity: 0.85 # share of character 5-grams in common from which a document is a near copy
  short: # records too short for 5-grams are compared by edit distance
    max_chars: 200 # up to this length; 0 is off
    similarity: 0.9 # 1 less the share of characters edited
  paragraphs: # paragraphs that another document has too
    enabled: true # remove them
    min_chars: 40 # shorter ones always stay
    similarity: 0.9 # by edit distance; 1 for exact repeats only
    max_share: 0.3 # a document that would lose more of its text keeps its inner paragraphs
    max_gaps: 3 # and so does one that would be left with more gaps
  evaluation: # against the sets in data/exclude/evaluation
    ngram: 13 # tokens in a row; a token is a Han character or a word
    overlap: 0.5 # a document that holds this share of one passage's n-grams is dropped

markers: # structure in chunks and pre-training text
  heading_start: "<h{level}>" # opens a heading
  heading_end: "</h{level}>" # closes a heading
  list_item: "[LIST]" # follows an item's bullet or number
  code_start: "<CODE_START>" # opens code; the language follows it
  code_end: "<CODE_END>" # closes code
  section: "[SECTION: {}]" # opens each chunk, with its document and section
  subsection: "[SUBSECTION: {}]" # follows it, with the headings below
  id: "[ID: {}]" # on a chunk that is cited
  ref: "[REF: {}]" # on a chunk that cites it

chunk:
  strategy: headings # or paragraphs, window, document, embeddings
  max_chars: 1200 # with markers; window and document have no such limit
  small_chars: 400 # an h2 section shorter than this shares a chunk with a neighbour
  references: true # stamp cross references
  paragraph_chars: 512 # the size that the paragraphs strategy packs to
  window: # the window strategy
    tokenizer: HuggingFaceTB/SmolLM2-135M-Instruct # the trained model's hub name or folder
    tokens: 2048 # in a window
    overlap: 0.15 # share of a window that the next repeats
  embedding_model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 # for the embeddings strategy
  by_source: {} # overrides, such as {books: {strategy: window}}

checker: # the quality checker, trained on data/labels
  folds: 5 # each part of the labels is held out in turn, to measure accuracy
  corruptions: 3 # examples of each kind of junk made from each good passage
  seed: 0 # for the corruptions and the folds

score: # a new limit here measures nothing again
  min_score: 0.7 # drop a chunk whose quality, from 0 to 1, is lower
  min_density: 0.3 # drop a chunk with a lower share of nouns, verbs and adjectives
  grade_a: 4.0 # the lowest rating, from 0 to 5, that is an A
  grade_b: 3.0 # the lowest that is a B; the rest are C
  easy_below: 8.0 # difficulty, as a school grade
  hard_above: 12.0 # between the two is medium
  classifier: # gives the score in the checker's place; needs the train extra
    model: "" # a Hugging Face text classifier's name or folder; "" is off
    label: "" # its label for good text
  perplexity: # needs the train extra
    model: "" # a causal language model's name or folder; "" is off
    min: 3.0 # drop below this: loops
    max: 80.0 # drop above this: gibberish
  by_source: {} # other limits for some sources, such as {poems: {min_score: 0.3}}

profile: # stop words and adopted words are in data/lists/profile
  top_words: 100 # commonest words and characters listed for each source
  keywords: 30 # listed for each source
  new_words:
    max_words: 300 # in data/profile/new_words.txt
    min_count: 5 # uses in the corpus
    min_pmi: 5.0 # bits; higher asks that the parts cling together more
    min_entropy: 1.5 # bits, on each side; higher asks for more varied neighbours

llm: # the model behind wiki and samples; see docs/models.md
  backend: none # none arranges the source's own sentences; openai is any compatible server; vllm runs here
  model: Qwen/Qwen2.5-7B-Instruct # a hub name or a local folder; for openai, the server's name for it
  revision: "" # a commit or tag of a hub model
  limit: 0 # a trial: only this many records of each stage go to the model; 0 is all
  check_model: MoritzLaurer/mDeBERTa-v3-base-mnli-xnli # reads doubtful replies; or a folder with a copy; "" is none
  context_length: 8192 # tokens, of prompt and reply together
  max_new_tokens: 2048 # a reply that reaches this counts as cut off
  temperature: 0.2 # a retry is 0.4 warmer
  top_p: 0.9 # nucleus sampling
  repetition_penalty: 1.05 # 1 is off
  batch_size: 200 # prompts handed over at once
  base_url: http://127.0.0.1:8000/v1 # openai: the server; its key comes from OPENAI_API_KEY
  concurrency: 8 # openai: requests under way at once
  timeout_seconds: 300 # openai: for one reply
  retries: 4 # openai: after a time-out, a 429 or a 5xx, with growing pauses
  tensor_parallel_size: 1 # vllm: GPUs that share the model
  engine_args: {} # vllm: more arguments of vllm.LLM, such as gpu_memory_utilization

wiki:
  kinds: [dialogue, log, minutes] # documents of these kinds get a page
  sources: [notes] # and so does all in these folders, files or globs below data/raw
  title: "" # of wiki.md; empty gives 知识库 or Wiki
  part_chars: 1500 # a longer record goes to the model in parts
  max_file_chars: 200000 # past this, wiki.md is an index of one file a topic

samples:
  text_grades: [A, B, C] # chunks of these grades give pre-training text
  qa_grades: [A] # these also give questions and answers
  faq_grades: [A, B, C] # these give the pairs that the source itself states as a question and its answer
  continuation_grades: [B] # these, a prefix and its continuation
  dialogue_grades: [A, B] # dialogues of these grades give multi-turn samples
  max_answer_chars: 1200 # a longer answer gives no pair
  question_similarity: 0.9 # of two questions that share this much of their words, the first stays
  approved_only: false # admit an instruction sample only once `corpusmill review` has accepted it
  min_model_grade: 0 # with a model: it grades each chunk from 1 to 5, and one below this gives nothing; 0 is off
  augment: [] # with a model: any of back_translation, synonyms, reshape and style

dataset:
  format: sharegpt # of the instruction files; or alpaca
  parquet: false # write each file as Parquet too
  system: "" # the system prompt of every instruction row
  wiki: true # the wiki's pages are pre-training text too
  exclude_kinds: [minutes] # documents of these kinds stay out
  exclude_sources: [] # and so does all in these folders, files or globs below data/raw
  end_tokens: ["</s>", "<eos>", "<end_of_turn>"] # escaped where a text holds one, as is any <|name|>
  split: # by a hash of the document's id
    val_share: 0.05 # of the documents; 0 holds none out
    seed: 0 # another one holds other documents out
  mix: # of the training files
    method: all # each record once; or weights, strata, temperature, proportions
    seed: 0 # for the choice and the order
    by: [domain] # the groups of the last three; also origin (domain, or wiki), scenario, folder, language, kind, document_kind, difficulty_band, grade
    unit: rows # what a group's size and share are measured in; or chars
    max_repeats: 4 # no record appears more often
    weights: # a record's copies average scale × trust_score^trust × (1 + domain × domain_weight) × difficulty
      scale: 1.0 # 2 doubles the file
      trust: 1.0 # 0 ignores trust
      domain: 1.0 # 0 ignores data/lists/keywords.txt
      difficulty: {easy: 0.8, medium: 1.0, hard: 1.2} # a factor for each band
    strata: # a sample of each group, with no repeats
      share: 0.5 # of each group
      min_rows: 50 # but this many, if it has them
      max_rows: 0 # and no more than this; 0 is no limit
    temperature: 0.75 # a group's share is its size to this power: 1 changes nothing, 0 makes them equal
    proportions: {} # such as {manuals: 0.7, support: 0.3}; other groups stay out
  coverage:
    min_samples: 50 # a scenario with fewer good samples is thin
    grades: [A, B] # what counts as good

tokenize: # the pre-training text as token arrays, for a trainer other than LLaMA-Factory
  enabled: false # while false, the stage writes only an empty manifest
  model: "" # take this model's tokenizer, by hub name or folder; "" trains a byte-level BPE
  vocab_size: 50000 # of the BPE, with markers and masks; a small corpus fills less
  sample_chars: 30000000 # the BPE learns from this much of pt_train
  end_token: "" # follows each row; "" is the model's own, or <|endoftext|>

validate:
  short_chars: 50 # a row under this counts as short
  long_chars: 4000 # and one over this as long
  near_leak_share: 0.8 # a validation row with this share of its sentences in training is a near leak
  examples: 20 # faults whose file and line are listed in the metrics

report: # reports/index.html, `corpusmill report` and `corpusmill diff --html`
  language: en # of the page's own words: en or zh
  examples: 20 # shown for each drop reason, and of wiki pages; the page's size limit may allow fewer
  seed: 0 # another one shows other examples
  embedding_model: "" # for the drift picture, in place of hashed TF-IDF: a hub name or folder; needs the train extra

train: # see docs/training.md; a key that is not Corpusmill's goes to LLaMA-Factory as it is
  defaults: # for every step, unless the step sets its own
    model_name_or_path: HuggingFaceTB/SmolLM2-135M-Instruct # a hub name or a local folder
    finetuning_type: lora # or full, freeze
    cutoff_len: 256 # tokens in a sample
    overlong: split # or drop: what happens to a sample that cutoff_len would cut
    register_markers: false # make each marker one special token, and train the embeddings
    merge: false # also write an adapter merged into its model, in merged/
    learning_rate: 5.0e-4 # suits LoRA; full wants about 2.0e-5
    per_device_train_batch_size: 1 # samples at once
    gradient_accumulation_steps: 1 # batches for each update
    disable_gradient_checkpointing: true # faster, but takes more memory
  runs: # each is a list of steps, and a step starts from the last one's result; {} is off
    small: # a short run for a CPU; without max_steps and max_samples, a step goes once through all the data
      - {stage: pt, max_steps: 16, max_samples: 200}
      - {stage: sft, max_steps: 8, max_samples: 200, cutoff_len: 384, learning_rate: 2.0e-4}

evaluate: # of each run, against the model that it started from; see docs/training.md
  max_rows: 24 # of the validation split, and of the set pinned in data/lists/evaluate; 0 is all
  max_tokens: 256 # of each row
  sampled_questions: 3 # taken from the validation split, if data/lists/evaluate/questions.txt has none
  answer_tokens: 48 # an answer's length at most
  worst_rows: 5 # kept with their tokens' losses, for the report

gates: # limits on any metric: min and max, or max_drop and max_rise against a base; level is fail, warn or off
  personal_data: {metric: validate.personal_data, max: 0} # left unmasked in the dataset
  leaks: {metric: validate.leaks, max: 0} # between training and validation
  bad_rows: {metric: validate.bad_rows, max: 0} # that LLaMA-Factory could not load
  markers: {metric: validate.unbalanced_markers, max: 0, level: warn} # opened and never closed
  unmarked_blocks: {metric: validate.unmarked_blocks, max: 0, level: warn} # list items and code that lost their markers
  spoken_markers: {metric: validate.markers_in_instructions, max: 0, level: warn} # the model would learn to say them
  row_lengths: {metric: "validate.lengths.*_train.*_share", max: 0.3, level: warn} # under validate.short_chars or over long_chars
  checker_accuracy: {metric: checker.accuracy, min: 0.85} # on held-out labels
  readable: {metric: clean.kept_share, min: 0.8, max_drop: 0.05, level: warn} # share of the input that gave text
  new_unreadable: {metric: new_drops.clean, max: 0.5} # of the files and records that a change added, the share that gave no text
  new_junk: {metric: new_drops.filter, max: 0.25} # of the documents that a change added to a folder, the share dropped
  new_low_quality: {metric: new_drops.score, max: 0.5} # the same for chunks, at the checker
  kept_share: {metric: filter.kept_share, min: 0.5, max_drop: 0.05, level: warn} # share that passed the filters
  documents_lost: {metric: filter.kept_share, max_drop: 0.5} # a fall so large that a limit is likely wrong; a short record counts as much as a book
  chunks_lost: {metric: score.kept_share, max_drop: 0.25} # the same at the checker, where sizes are more even
  duplicates: {metric: dedup.duplicate_share, max: 0.5, max_rise: 0.1, level: warn} # share of documents
  short_chunks: {metric: chunk.short_share, max: 0.3, max_rise: 0.05, level: warn} # under 200 characters
  wiki_failures: {metric: wiki.failed_share, max: 0.3, max_rise: 0.05, level: warn} # replies that failed the check
  thin_scenarios: {metric: dataset.thin_scenarios, max: 0, level: warn} # with fewer good samples than dataset.coverage.min_samples
  drift: {metric: "drift.*", max: 0.5, level: warn} # KL divergence from the base, in nats
  held_out_loss: {metric: "evaluate.*.validation.change", max: 0, level: warn} # tuned less base, for each run
  pinned_loss: {metric: "evaluate.*.pinned.tuned_loss", max_rise: 0.05, level: warn} # on the set that stays the same across versions
