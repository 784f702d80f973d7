"""The methods as their formulas read: dense, slow, and one query at a time. G, P and A are NumPy matrices."""

import numpy as np
from scipy.sparse.csgraph import shortest_path


def divided(top, bottom):
    return top / np.where(bottom == 0, np.inf, bottom)


def normalised(X):
    return divided(X, np.sqrt(np.outer(X.sum(axis=1), X.sum(axis=1))))


def kernel(X, alpha):
    return (1 - alpha) * np.linalg.inv(np.eye(len(X)) - alpha * normalised(X))


def pearson(first, second):
    """Of each row of `first` with each row of `second`; 0 for a constant row."""

    def unit(rows):
        centred = (rows - rows.mean(axis=1, keepdims=True)) * (np.ptp(rows, axis=1, keepdims=True) > 0)
        return divided(centred, np.linalg.norm(centred, axis=1, keepdims=True))

    return unit(first) @ unit(second).T


def with_outsider(P, A, similarity):
    """One more phenotype, the last, without genes."""
    joined = np.pad(P, (0, 1))
    joined[-1, :-1] = joined[:-1, -1] = similarity
    return joined, np.pad(A, ((0, 0), (0, 1)))


def rcnet(G, P, A, g, alpha=0.1, beta=0.5, kappa=1e-5):
    spread = A @ kernel(P, beta)
    return np.linalg.solve(spread.T @ spread + kappa * np.eye(len(P)), spread.T @ kernel(G, alpha) @ g)


def rcnet_corr(G, P, A, g, alpha=0.9, beta=0.9):
    return pearson((A @ kernel(P, beta)).T, (kernel(G, alpha) @ g)[None])[:, 0]


def rcnet_lap(G, P, A, g, alpha=0.5, beta=0.1):
    K, relevance = kernel(P, beta), kernel(G, alpha) @ g
    return np.array([-(A * (K[None, :, t] - relevance[:, None]) ** 2).sum() for t in range(len(P))])


def guo(G, P, A, t, alpha=0.6, cut=0.5):
    W = G + np.eye(len(G))
    W /= np.abs(np.linalg.eigvalsh(W)).max()
    S = P * (cut <= P) + np.eye(len(P))
    Y = (A[:, None, :] * S[None]).max(axis=2)
    F, previous, S = Y, np.inf, normalised(S)
    while np.abs(F - previous).max() > 1e-13:
        F, previous = alpha * W @ F @ S + (1 - alpha) * Y, F
    return F[:, t]


def prince(G, P, A, t, alpha=0.6):
    s = (P + np.eye(len(P)))[t]
    return kernel(G, alpha) @ (A * (s > 0) / (1 + np.exp(-15 * s + np.log(9999)))).max(axis=1)


def nearest(P, count):
    return P * (np.argsort(np.argsort(-P, axis=1), axis=1) < count)


def walk(G, P, A, seeds, restart=0.5, jump=0.5):
    def steps(within, across):
        crossing = jump * across.any(axis=1, keepdims=True)
        shares = [divided(X, X.sum(axis=1, keepdims=True)) for X in (within, across)]
        return (1 - crossing) * shares[0], crossing * shares[1]

    M = np.block([[*steps(G, A)], [*steps(np.maximum(nearest(P, 5), nearest(P, 5).T), A.T)[::-1]]])
    return np.linalg.solve(np.eye(len(M)) - (1 - restart) * M.T, restart * seeds)


def rwr_phenotypes(G, P, A, g, **parameters):
    return walk(G, P, A, np.r_[g / g.sum(), np.zeros(len(P))], **parameters)[len(G) :]


def rwr_genes(G, P, A, t, balance=0.5, **parameters):
    share = balance if A[:, t].any() else 1
    seeds = np.r_[(1 - share) * divided(A[:, t], A[:, t].sum()), share * np.eye(len(P))[t]]
    return walk(G, P, A, seeds, **parameters)[: len(G)]


def rwr_outsider(G, P, A, similarity, balance=0.5, **parameters):
    seeds = nearest(similarity[None], 5)[0]
    return walk(G, P, A, np.r_[np.zeros(len(G)), divided(seeds, seeds.sum())], **parameters)[: len(G)]


def cipher(G, A, profiles, longest):
    """Genes × profiles."""
    L = shortest_path((G > 0) * 1.0, unweighted=True)
    return pearson((np.exp(-(L**2)) * (longest >= L)) @ A, profiles)


def cipher_directions(longest):
    return (
        lambda G, P, A, g: g @ cipher(G, A, P + np.eye(len(P)), longest) / g.sum(),
        lambda G, P, A, t: cipher(G, A, P + np.eye(len(P)), longest)[:, t],
        lambda G, P, A, similarity: cipher(G, A, similarity[None], longest)[:, 0],
    )


def as_one_more(method):
    return lambda G, P, A, similarity, **given: method(G, *with_outsider(P, A, similarity), len(P), **given)


# Gene set → phenotypes; known phenotype → genes; a query from outside → genes.
TO_PHENOTYPES = {"rcnet": rcnet, "rcnet-corr": rcnet_corr, "rcnet-lap": rcnet_lap, "rwr": rwr_phenotypes}
TO_GENES = {"guo": guo, "prince": prince, "rwr": rwr_genes}
FROM_OUTSIDE = {"guo": as_one_more(guo), "prince": as_one_more(prince), "rwr": rwr_outsider}
for name, longest in (("cipher-dn", 1), ("cipher-sp", np.inf)):
    TO_PHENOTYPES[name], TO_GENES[name], FROM_OUTSIDE[name] = cipher_directions(longest)
