"""word2vec, doc2vec and GloVe against calculus, plain loops, planted structure and gensim."""

import threading
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import expit, log_expit
from scipy.stats import spearmanr

import embedding_analysis as ea
from meaning.methods import kernels, sampling
from meaning.methods.compiling import run_compiled
from meaning.methods.corpus import encode
from meaning.methods.counting import cooccurrence, pmi
from meaning.methods.descent import descend
from meaning.methods.doc2vec import train_doc2vec
from meaning.methods.evaluation import evaluate_analogies, evaluate_similarity
from meaning.methods.glove import CELL, glove_weight, train_glove
from meaning.methods.retrieval import partner_ranks
from meaning.methods.rows import as_table
from meaning.methods.sampling import Sampler, keep_probability, noise_distribution
from meaning.methods.word2vec import MAX_INPUTS, one_update, run_batch, train_word2vec
from meaning.sources.sotu import address_sentences
from meaning.sources.word_benchmarks import benchmark_path

D = 12  # not a multiple of eight, so rows are padded


def topical(count=600, length=12, seed=0):
    """Sentence i draws its words from topic i % 3, whose words start with a, b or c."""
    numbers = np.random.default_rng(seed).integers(10, size=(count, length))
    return [[f"{'abc'[i % 3]}{n}" for n in row] for i, row in enumerate(numbers)]


def train_documents(documents, **settings):
    keys = [f"{'abc'[i % 3]}{i}" for i in range(len(documents))]
    return train_doc2vec(documents, keys, **settings)


TRAINERS = {
    "skipgram": train_word2vec,
    "cbow": partial(train_word2vec, architecture="cbow"),
    "glove": train_glove,
    "doc2vec": train_documents,
}
every_trainer = pytest.mark.parametrize("train", TRAINERS.values(), ids=list(TRAINERS))


def pair_loss(v, targets):
    return -log_expit(targets[0] @ v) - log_expit(-targets[1:] @ v).sum()


def gradient(loss, at):
    return approx_fprime(at.ravel(), lambda flat: loss(flat.reshape(at.shape))).reshape(at.shape)


# Gradients


@pytest.mark.parametrize("dimensions", [D, 50])
@pytest.mark.parametrize("negatives", [1, 5, 20])
def test_update_follows_finite_differences(dimensions, negatives):
    random = np.random.default_rng(negatives)
    v, targets = random.normal(0, 0.5, dimensions), random.normal(size=(1 + negatives, dimensions))
    moved = one_update(v, targets, rate=0.5)
    assert moved.loss == pytest.approx(pair_loss(v, targets), rel=1e-5)
    slopes = gradient(lambda x: pair_loss(x, targets), v), gradient(partial(pair_loss, v), targets)
    np.testing.assert_allclose(moved.v, v - 0.5 * slopes[0], atol=1e-4)
    np.testing.assert_allclose(moved.targets, targets - 0.5 * slopes[1], atol=1e-4)


@pytest.mark.parametrize("loop", [kernels.skipgram, kernels.cbow, kernels.dbow])
def test_loops_match_numerical_descent_update_by_update(loop):
    # With four words, noise repeats itself and hits the true word.
    corpus = encode([list("abcab"), ["d"], list("dca"), list("abcd" * 4)])
    batch = Sampler(corpus, 12, 3, 0, 0.75).draw(0, np.random.default_rng(0))
    assert (batch.stops - batch.starts - 1).max() > MAX_INPUTS
    W, U = np.random.default_rng(1).normal(0, 0.4, (2, 4, D))
    tables, rate, total = (as_table(W), as_table(U)), 0.1, 0

    def loss(inputs, contexts):
        return sum(pair_loss(v, contexts) for v in inputs)

    for i, targets in enumerate(batch.targets):
        near = [batch.targets[j, 0] for j in range(batch.starts[i], batch.stops[i]) if j != i]
        updates = {
            kernels.skipgram: [near[:MAX_INPUTS], near[MAX_INPUTS:]],
            kernels.cbow: [near],
            kernels.dbow: [[batch.sentence_of[i]]],
        }
        for words in filter(None, updates[loop]):
            inputs = W[words].mean(axis=0, keepdims=True) if loop is kernels.cbow else W[words]
            total += loss(inputs, U[targets])
            np.add.at(W, words, -rate * gradient(partial(loss, contexts=U[targets]), inputs))
            np.add.at(U, targets, -rate * gradient(partial(loss, inputs), U[targets]))

    assert run_batch(loop, *tables, batch, rate) == pytest.approx(total, rel=1e-5)
    for table, expected in zip(tables, (W, U), strict=True):
        np.testing.assert_allclose(table["vector"][:, :D], expected, atol=1e-4)
        assert not table["vector"][:, D:].any()


@given(st.floats(-85, 200), st.floats(-200, 85))
def test_the_sigmoid_and_its_loss_are_right_at_any_score(true_score, noise_score):
    scores = np.float32([true_score, noise_score]).astype(float)
    moved = one_update([1, 0], np.c_[scores, [0, 0]], rate=1)
    expected = -log_expit(scores * [1, -1]).sum()
    assert moved.loss == pytest.approx(expected, rel=1e-6, abs=1e-6)
    np.testing.assert_allclose(moved.targets[:, 0], scores + [1, 0] - expit(scores), 2e-7, 5e-7)


def test_glove_takes_adagrad_steps_along_finite_differences():
    def loss(x):  # a row is a vector and then its bias
        return 0.7 * (x[0, :D] @ x[1, :D] + x[:, D].sum() - 2.5) ** 2 / 2

    x, squares = np.random.default_rng(0).normal(0, 0.5, (2, D + 1)), np.ones((2, D + 1))
    table, ones = as_table(x[:, :D]), as_table(np.ones((2, 16)))
    state = kernels.GloveState(x[:, D].astype("f4"), ones, np.ones(2, "f4"))
    cell = np.array([(0, 1, 2.5, 0.7)], CELL)
    for _ in range(3):
        reported = run_compiled(kernels.glove, table, state, cell, rate=0.1)
        assert reported == pytest.approx(loss(x), rel=1e-4)
        slope = gradient(loss, x)
        squares += slope**2
        x -= 0.1 * slope / np.sqrt(squares)
        np.testing.assert_allclose(np.c_[table["vector"][:, :D], state.biases], x, atol=1e-5)


# Sampling


def test_worked_probabilities():
    np.testing.assert_allclose(noise_distribution([81, 16, 1]), np.array([27, 8, 1]) / 36)
    np.testing.assert_allclose(keep_probability([900, 99, 1], 0.009)[[0, 2]], [0.11, 1])
    np.testing.assert_allclose(glove_weight([1, 16, 99], x_max=16), [1 / 8, 1, 1])


@given(
    st.lists(st.lists(st.sampled_from("abcde"), max_size=9), min_size=1, max_size=8).filter(any),
    st.integers(1, 12),
    st.sampled_from([0, 0.05]),
)
def test_windows_stay_inside_their_sentence(sentences, window, subsample):
    corpus = encode(sentences)
    batch = Sampler(corpus, window, 2, subsample, 0.75).draw(0, np.random.default_rng(0))
    for i, sentence in enumerate(batch.sentence_of):
        own = np.flatnonzero(batch.sentence_of == sentence)
        assert corpus.words[batch.targets[i, 0]] in sentences[sentence]
        assert (batch.starts[i], batch.stops[i]) in [
            (max(i - reach, own[0]), min(i + reach, own[-1]) + 1) for reach in range(1, window + 1)
        ]


@given(st.lists(st.integers(0, 30), min_size=1, max_size=12).filter(any))
def test_batches_hold_every_word_once_however_long_the_sentences(lengths):
    corpus = encode([[str(n % 7) for n in range(length)] for length in lengths])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sampling, "BATCH_TOKENS", 8)
        sampler = Sampler(corpus, 2, 1, 0, 0.75)
    batches = [sampler.draw(number, np.random.default_rng(0)) for number in range(len(sampler))]
    assert max(len(batch.targets) for batch in batches) < 16
    assert np.concatenate([batch.targets[:, 0] for batch in batches]).tolist() == list(corpus.ids)
    owners = np.concatenate([batch.sentence_of for batch in batches])
    assert owners.tolist() == list(np.repeat(range(len(lengths)), lengths))


def test_progress_through_the_text_is_counted_in_sentences(monkeypatch):
    monkeypatch.setattr(sampling, "BATCH_TOKENS", 8)
    sampler = Sampler(encode([["a"] * length for length in (2, 2, 4, 32)]), 2, 1, 0, 0.75)
    assert sampler.shares_before.tolist() == [0, 12 / 16, 13 / 16, 14 / 16, 15 / 16, 1]


def test_draws_have_the_stated_frequencies():
    corpus = encode([["the"] * 81 + ["bank"] * 16 + ["panic"]] * 200)
    targets = Sampler(corpus, 5, 20, 0.02, 0.75).draw(0, np.random.default_rng(0)).targets
    kept = np.bincount(targets[:, 0]) / corpus.counts
    np.testing.assert_allclose(kept, keep_probability(corpus.counts, 0.02), atol=0.02)
    noise = np.bincount(targets[:, 1:].ravel()) / targets[:, 1:].size
    np.testing.assert_allclose(noise, np.array([27, 8, 1]) / 36, atol=0.005)


# Whole runs


@every_trainer
@pytest.mark.parametrize("workers", [1, 2])
def test_finds_planted_topics(train, workers):
    v = train(topical(900, length=40), dimensions=D, epochs=20, workers=workers)
    for key in v.keys[:30]:
        assert {other[0] for other in ea.most_similar(v, key, 5)["key"]} == {key[0]}
    assert list(v.losses.index) == list(range(1, 21)) and v.losses[20] < v.losses[1]
    assert v.contexts.matrix.shape == (30, D) and v.loss_curve.index[-1] == 20


@every_trainer
def test_one_worker_and_one_seed_repeat_exactly(train):
    first, again, other = (train(topical(), dimensions=D, seed=seed) for seed in (3, 3, 4))
    assert np.array_equal(first.matrix, again.matrix) and first.losses.equals(again.losses)
    assert not np.allclose(first.matrix, other.matrix)


def test_snapshots_are_copies_and_do_not_change_the_result():
    snapshots = []
    v = train_word2vec(iter(topical()), D, epochs=3, after_epoch=snapshots.append)
    assert [len(snapshot.losses) for snapshot in snapshots] == [1, 2, 3]
    assert not np.allclose(snapshots[0].matrix, v.matrix)
    assert np.array_equal(v.matrix, train_word2vec(topical(), D, epochs=3).matrix)


@pytest.mark.parametrize("k", [1, 5])
def test_skipgram_products_approach_shifted_pmi(k):
    chances = np.random.default_rng(0).uniform(1, 6, D * D)
    drawn = np.random.default_rng(1).choice(D * D, 60_000, p=chances / chances.sum())
    corpus = encode([[str(pair // D), str(pair % D)] for pair in drawn])
    v = train_word2vec(corpus, D, 1, k, epochs=10, subsample=0, noise_power=1)
    theory = pmi(cooccurrence(corpus, 1).counts.toarray()) * np.log(2) - np.log(k)
    assert np.abs(v.matrix @ v.contexts.matrix.T - theory).mean() < 0.2 * theory.std()


def test_glove_fits_log_counts():
    corpus = encode(topical())
    v, X = train_glove(corpus, D, epochs=200), cooccurrence(corpus, 5, 1, True).counts.toarray()
    U, (word, context) = v.contexts.matrix, v.biases.to_numpy().T
    fitted = (v.matrix - U) @ U.T + word[:, None] + context
    assert np.abs(fitted[X > 0] - np.log(X[X > 0])).mean() < 0.3 * np.log(X[X > 0]).std()


def test_a_document_with_no_known_word_has_no_direction():
    documents = topical(30)
    documents[4], documents[20] = [], ["unheard-of"]
    assert train_documents(documents, dimensions=D).zero_rows.tolist() == [4, 20]


def test_file_order_does_not_make_documents_alike():
    words = np.random.default_rng(0).integers(300, size=(600, 40)).astype(str).tolist()
    unit = ea.normalise(train_documents(words, dimensions=D, epochs=5).matrix)
    first, second = np.triu_indices(len(unit), 1)
    assert abs(spearmanr(second - first, (unit @ unit.T)[first, second]).statistic) < 0.05


# Against gensim


@pytest.mark.needs_data("word-benchmarks")
@pytest.mark.parametrize("architecture", ["skipgram", "cbow"])
def test_word_benchmarks_are_as_good_as_gensims(architecture):
    models = pytest.importorskip("gensim.models")
    sentences, settings = address_sentences(1946, 2020), {"window": 3, "epochs": 4}
    peer = models.Word2Vec(
        sentences, vector_size=50, sg=architecture == "skipgram", alpha=0.05, workers=1, **settings
    ).wv
    ours = train_word2vec(sentences, 50, architecture=architecture, learning_rate=0.05, **settings)
    theirs = ea.Vectors(peer.index_to_key, peer.vectors).subset(ours.keys)
    assert len(ours) == len(peer)

    def scores(v):
        google = evaluate_analogies(v, benchmark_path("google")).sum()
        ratings = [evaluate_similarity(v, benchmark_path(n)) for n in ["wordsim353", "simlex999"]]
        return np.array([google["correct"] / google["answered"], *(r.spearman for r in ratings)])

    assert (scores(ours) > scores(theirs) - [0.02, 0.07, 0.05]).all()
    cosines = [(v.unit[:500] @ v.unit[:500].T)[np.triu_indices(500, 1)] for v in (ours, theirs)]
    assert np.corrcoef(cosines)[0, 1] > 0.85  # two seeds of gensim's skip-gram reach 0.89


def test_doc2vec_retrieves_as_well_as_gensim():
    doc2vec = pytest.importorskip("gensim.models.doc2vec")
    words = [word for sentence in address_sentences(1990, 2020) for word in sentence]
    pieces = [words[start : start + 100] for start in range(0, 100_000, 100)]
    documents = pieces[::2] + pieces[1::2]
    tagged = [doc2vec.TaggedDocument(tokens, [i]) for i, tokens in enumerate(documents)]
    peer = doc2vec.Doc2Vec(tagged, dm=0, vector_size=50, min_count=2, epochs=20, workers=1)
    ours, theirs = (
        np.mean(partner_ranks(*np.split(matrix, 2)) <= 10)
        for matrix in (train_documents(documents, dimensions=50).matrix, peer.dv.vectors)
    )
    assert ours > max(theirs - 0.05, 0.1)  # chance is 0.02


# Bad input and faults


@every_trainer
@pytest.mark.parametrize(
    ("sentences", "settings", "message"),
    [
        ([], {}, "empty"),
        ("the bank failed", {}, "lists of tokens"),
        (["the bank failed"], {}, "lists of tokens"),
        (topical(), {"dimensions": 31}, "more than the 30 words"),
        (topical(), {"epochs": 0}, "epochs"),
        (topical(), {"workers": -1}, "workers"),
        (topical(), {"seed": None}, "seed"),
        (topical(), {"learning_rate": float("nan")}, "learning_rate"),
        (topical(), {"learning_rate": 1e30}, "diverged"),
    ],
)
def test_bad_input_gets_a_clear_error(train, sentences, settings, message):
    with pytest.raises(ValueError, match=message):
        train(sentences, **{"dimensions": D, **settings})


@pytest.mark.parametrize(
    ("train", "setting", "value"),
    [
        (train_word2vec, "architecture", "skip-gram"),
        (train_word2vec, "window", 0),
        (train_word2vec, "negatives", 201),
        (train_word2vec, "subsample", -1),
        (train_word2vec, "noise_power", 2),
        (train_glove, "x_max", 0),
    ],
)
def test_a_bad_setting_is_named(train, setting, value):
    with pytest.raises(ValueError, match=setting):
        train(topical(), D, **{setting: value})


@pytest.mark.parametrize(("keys", "message"), [("ab", "3 documents but 2"), ("aba", "'a' names")])
def test_documents_need_a_key_each(keys, message):
    with pytest.raises(ValueError, match=message):
        train_doc2vec(topical(3), list(keys), 2)


def test_subsampling_everything_away_is_an_error():
    with pytest.raises(ValueError, match="subsample"):
        train_word2vec(topical(30), D, subsample=1e-15)


def test_an_interrupt_drops_the_waiting_batches_and_leaves_no_thread():
    learnt, never = [], threading.Event()

    def learn(number, epoch, random):
        learnt.append(number)
        if number == 3:
            raise KeyboardInterrupt
        never.wait(0.01)
        return 1.0, 1

    with pytest.raises(KeyboardInterrupt):
        list(descend(learn, batches=2000, epochs=2, workers=2, seed=0, name=""))
    assert len(learnt) < 1000
    assert not [one for one in threading.enumerate() if one.name.startswith("training")]
