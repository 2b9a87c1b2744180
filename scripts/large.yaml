# The adapter of `--model large`. docs/large-model.md gives the commands that use it.
extends: t5-adapter
language: en
training: { steps: 1800 } # one stage of under two hours on two cores
decoding:
  rounds: 1
  decoder: beam
  controls:
    low: [{ style: light, change: 0.2 }]
    medium: [{ style: light, change: 0.45 }, { change: 0.1 }, { change: 0.55 }]
    high: [{ change: 0.55 }, { change: 0.8 }]
  leastLogProb: { low: -0.6, medium: -0.6, high: -0.6 } # it spares the Judge hopeless candidates
  quality:
    bias: 1.27
    meaning: 0.13
    fluency: 0.74
    logProb: 3.75
    least: { low: 0.75, medium: 0.75, high: 0.7 }
ranking: { logProb: 0, newWord: 0.03, votes: 0.1 }
data:
  - { name: "Model-written groups, in data/ of the repository", licence: MIT }
  - { name: "Sentences of Tatoeba, by the contributors of tatoeba.org", licence: CC BY 2.0 FR }
  - { name: "Sentences of Mozilla Common Voice and of the 18F handbook", licence: CC0 }
  - { name: "Sentences of Synthetic-Persona-Chat (Jandaghi et al., 2023)", licence: CC BY 4.0 }
  - { name: "Sentences of Taskmaster (Byrne et al., 2020, 2024)", licence: CC BY 4.0 }
  - { name: "Sentences of CLINC150 (Larson et al., 2019)", licence: CC BY 3.0 }
  - { name: "Sentences of Wikipedia, from Stahlberg et al. (2022)", licence: CC BY 4.0 }
  - { name: "The weights of flan-t5-base (Chung et al., 2022)", licence: Apache 2.0 }
