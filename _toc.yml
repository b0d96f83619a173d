format: jb-book
root: chapters/index
parts:
  - caption: Setting the stage
    chapters:
      - file: chapters/01_introduction
  - caption: One mating
    chapters:
      - file: chapters/02_recombination_survival
      - file: chapters/03_recombination_construction
      - file: chapters/04_no_free_lunch
      - file: chapters/05_mutation_survival
      - file: chapters/06_mutation_construction
      - file: chapters/07_mutation_versus_recombination
      - file: chapters/08_reach_and_bias
  - caption: A population over time
    chapters:
      - file: chapters/09_equilibria
      - file: chapters/10_selection_and_mutation
      - file: chapters/11_markov_model
      - file: chapters/gafo_curves
      - file: chapters/gafo_waits
      - file: chapters/12_aggregation
  - caption: A real algorithm
    chapters:
      - file: chapters/13_real_ga
      - file: chapters/14_conclusions
  - caption: Beyond the thesis
    chapters:
      - file: chapters/15_operators_revisited
      - file: chapters/16_longer_waits
      - file: chapters/17_which_weights
  - caption: Since 1998
    chapters:
      - file: chapters/18_a_hundred_bits
      - file: chapters/19_error_threshold
      - file: chapters/20_since_1998
  - caption: In practice
    chapters:
      - file: chapters/21_your_own_problem
  - caption: Reference
    chapters:
      - file: chapters/progress
      - file: chapters/appendix
      - file: chapters/notation
      - file: chapters/ledger
      - file: chapters/validating
      - file: chapters/bibliography
      - file: docs/teaching
      - file: docs/slides
      - file: docs/api
      - file: docs/performance
