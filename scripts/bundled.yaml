# The bundled model. docs/bundled-model.md gives the commands that use it.
extends: t5
language: en
decoding:
  rounds: 1
  decoder: beam
  controls:
    low: [{ style: light, change: 0.1 }]
    medium: [{ style: light, change: 0.3 }, { change: 0.2 }, { change: 0.55 }, { change: 0.8 }]
    high: [{ change: 0.55 }, { change: 0.8 }]
  leastLogProb: { low: -0.6, medium: -0.6, high: -0.6 } # it spares the Judge hopeless candidates
  quality:
    bias: 0.81
    meaning: 0.03
    fluency: 1.03
    logProb: 3.97
    least: { low: 0.75, medium: 0.75, high: 0.7 }
ranking: { logProb: 0, newWord: 0.03, votes: 0.1 }
data:
  - {
      name: "Model-written groups and model-labelled candidates, in data/ of the repository",
      licence: MIT,
    }
  - { name: "Sentences of Tatoeba, by the contributors of tatoeba.org", licence: CC BY 2.0 FR }
  - { name: "Sentences of Mozilla Common Voice and of the 18F handbook", licence: CC0 }
  - { name: "Sentences of Synthetic-Persona-Chat (Jandaghi et al., 2023)", licence: CC BY 4.0 }
  - { name: "Sentences of Taskmaster (Byrne et al., 2020, 2024)", licence: CC BY 4.0 }
  - { name: "Sentences of CLINC150 (Larson et al., 2019)", licence: CC BY 3.0 }
  - { name: "Sentences of Wikipedia, from Stahlberg et al. (2022)", licence: CC BY 4.0 }
  - { name: "The weights of t5-small (Raffel et al., 2020)", licence: Apache 2.0 }
