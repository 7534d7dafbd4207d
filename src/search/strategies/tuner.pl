% The tuner's rules, in ProbLog's syntax. To change them, give a copy as search.tuner.rules.
%
% above(S, N) and below(S, N) test a symptom of the trial, and are false where it is not known:
%   trial          its number
%   error, loss    on validation data, at the end
%   score_gap      the training score less the validation score
%   loss_gap       the validation loss less the training loss
%   rising_share   of the epochs in which the training loss rose
%   bow            0 for a training loss that falls in a straight line, and 1 for one that falls at once
% exceeds(L) holds if the trial is over the limit L, and exceeds(any) if it is over any.

% Diagnosis

problem(overfitting) :- above(score_gap, 0.2).
problem(overfitting) :- above(loss_gap, 0.2).
problem(underfitting) :- above(error, 0.15).
problem(underfitting) :- above(loss, 1.2).
% More is asked of later trials.
problem(underfitting) :- above(trial, 6), above(error, 0.125).
problem(underfitting) :- above(trial, 6), above(loss, 0.75).
problem(underfitting) :- above(trial, 9), above(error, 0.11).
problem(underfitting) :- above(trial, 9), above(loss, 0.53).
problem(underfitting) :- above(trial, 12), above(loss, 0.41).
problem(rising_loss) :- above(rising_share, 0.5).
problem(fluctuating_loss) :- above(rising_share, 0.25), \+ problem(rising_loss).
problem(low_rate) :- below(bow, 0.25), \+ problem(rising_loss), \+ problem(fluctuating_loss).
problem(high_rate) :- above(bow, 0.75).
problem(memory) :- exceeds(ram).
problem(size) :- exceeds(flash).
problem(size) :- exceeds(parameters).
problem(latency) :- exceeds(latency).
problem(latency) :- exceeds(load).
problem(energy) :- exceeds(energy).
problem(limit) :- too_dear, \+ problem(memory), \+ problem(size), \+ problem(latency), \+ problem(energy).
too_dear :- exceeds(any), \+ exceeds(score).

says(overfitting, "overfits").
says(underfitting, "underfits").
says(rising_loss, "has a rising loss").
says(fluctuating_loss, "has a fluctuating loss").
says(low_rate, "learns too slowly").
says(high_rate, "stops learning early").
says(memory, "needs too much RAM").
says(size, "is too large").
says(latency, "is too slow").
says(energy, "takes too much energy").
says(limit, "is over a limit").

% Tuning: action(A, P). For each problem, every certain action is taken, and the most probable of the others.
% The chances below are priors, and follow what helps as the search goes on.

action(regularise, overfitting) :- problem(overfitting).
0.6::action(augment, overfitting) :- problem(overfitting).
0.4::action(more_dropout, overfitting) :- problem(overfitting).
0.5::action(more_neurons, underfitting) :- problem(underfitting), \+ too_dear.
0.45::action(more_dense_layers, underfitting) :- problem(underfitting), \+ too_dear.
0.45::action(more_blocks, underfitting) :- problem(underfitting), \+ too_dear.
0.3::action(lower_rate, underfitting) :- problem(underfitting), \+ too_dear, \+ problem(low_rate).
action(lower_rate, rising_loss) :- problem(rising_loss).
0.85::action(larger_batch, fluctuating_loss) :- problem(fluctuating_loss).
0.15::action(lower_rate, fluctuating_loss) :- problem(fluctuating_loss).
action(higher_rate, low_rate) :- problem(low_rate).
action(lower_rate, high_rate) :- problem(high_rate).
action(fewer_neurons, memory) :- problem(memory).
0.5::action(fewer_layers, size) :- problem(size).
0.4::action(fewer_neurons, size) :- problem(size).
0.7::action(fewer_layers, latency) :- problem(latency).
0.4::action(fewer_neurons, latency) :- problem(latency).
0.7::action(fewer_layers, energy) :- problem(energy).
0.4::action(fewer_neurons, energy) :- problem(energy).
0.5::action(fewer_layers, limit) :- problem(limit).
0.5::action(fewer_neurons, limit) :- problem(limit).

% Effects. A name stands for every parameter that has it, or that ends in a dot and it.

raises(regularise, weight_decay).
sets(regularise, normalization, batch).
raises(augment, augment).
raises(more_dropout, dropout).
raises(more_neurons, units, filters, state_units, projection, prototypes, trees, width).
lowers(fewer_neurons, units, filters, state_units, projection, prototypes, trees, width).
raises(more_dense_layers, hidden_layers, dense_layers, layers, depth).
raises(more_blocks, conv_layers, blocks, separable_blocks, stages).
lowers(fewer_layers, hidden_layers, dense_layers, layers, depth, conv_layers, blocks, separable_blocks, stages).
raises(higher_rate, learning_rate, rate, lr).
lowers(lower_rate, learning_rate, rate, lr).
raises(larger_batch, batch_size).

says(regularise, "is more regularised").
says(augment, "has more augmentation").
says(more_dropout, "has more dropout").
says(more_neurons, "has more neurons").
says(fewer_neurons, "has fewer neurons").
says(more_dense_layers, "has more dense layers").
says(more_blocks, "has more convolutional blocks").
says(fewer_layers, "has fewer layers").
says(higher_rate, "has a higher learning rate").
says(lower_rate, "has a lower learning rate").
says(larger_batch, "has larger batches").
