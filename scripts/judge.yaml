# The bundled Judge. docs/judge.md gives the commands that use it.
extends: judge
language: en
data:
  - {
      name: "Model-labelled candidates and model-written groups, in data/ of the repository",
      licence: MIT,
    }
  - { name: "PAWS (Zhang, Baldridge and He, 2019)", licence: "free for any purpose" }
  - { name: "SugarCrepe++ (Dumpala et al., 2024)", licence: CC BY 4.0 }
  - { name: "MLQE-PE (Fomicheva et al., 2020)", licence: CC0 }
  - { name: "Tatoeba, by the contributors of tatoeba.org", licence: CC BY 2.0 FR }
  - { name: "Sentences of Mozilla Common Voice, by its contributors", licence: CC0 }
  - { name: "Synthetic-Persona-Chat (Jandaghi et al., 2023)", licence: CC BY 4.0 }
  - { name: "Taskmaster (Byrne et al., 2020, 2024)", licence: CC BY 4.0 }
  - { name: "The 18F Handbook, by the US General Services Administration", licence: CC0 }
  - { name: "CLINC150 (Larson et al., 2019)", licence: CC BY 3.0 }
  - { name: "Concise Wikipedia sentences (Stahlberg et al., 2022)", licence: CC BY 4.0 }
  - {
      name: "The weights of cross-encoder/nli-deberta-v3-small (He et al., 2021; Sentence Transformers)",
      licence: Apache 2.0,
    }
