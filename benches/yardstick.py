"""The benchmark's yardstick: each job in single-precision NumPy and BLAS.

It is written for speed, not style, and is far faster than the packaged tools.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg.blas import strmm
from scipy.optimize import minimize
from scipy.spatial.distance import pdist, squareform
from scipy.special import chdtrc, logsumexp

Array = np.ndarray
f4 = np.float32


def labels(m: int, n: int, B: int, rng: np.random.Generator) -> Array:
    A: Array = np.zeros((B + 1, m + n), f4)
    A[:, :m] = 1
    for row in A[1:]:
        row[:] = 0
        row[rng.choice(m + n, m, replace=False, shuffle=False)] = 1
    return A


def mmd(X: Array, Y: Array, B: int = 1000, seed: int = 0, tri: bool = True) -> tuple:
    """Gaussian V-statistic MMD^2; median of <=1000 pooled rows; one product (tri: triangular half only)."""
    rng = np.random.default_rng(seed)
    m, n = len(X), len(Y)
    N = m + n
    Z = np.vstack([X, Y])
    Z = (Z - Z.mean(0)).astype(f4)
    q = (Z * Z).sum(1)
    o: Array = np.ones(N, f4)
    L = np.column_stack([Z, q, o])
    R = np.column_stack([-2 * Z, o, q])
    i = rng.choice(N, min(N, 1000), replace=False)
    D = (L[i] @ R[i].T)[~np.tri(len(i), dtype=bool)]
    D.partition(len(D) // 2)
    med2 = D[len(D) // 2]
    K = L @ (R * f4(-0.5 / med2)).T
    np.exp(K, out=K)
    W = labels(m, n, B, rng)
    W *= f4(1 / m + 1 / n)
    W -= f4(1 / n)
    if tri:
        np.fill_diagonal(K, 0.5)
        s = 2 * np.einsum("ij,ij->j", W.T, strmm(1.0, K.T, W.T))
    else:
        s = np.einsum("ij,ij->i", W, W @ K)
    return float((s >= s[0]).mean()), float(s[0])


def split(X: Array, Y: Array, dt: type = f4) -> tuple:
    h, g = len(X) // 2, len(Y) // 2
    return (
        np.vstack([X[:h], Y[:g]]).astype(dt),
        np.r_[np.zeros(h, int), np.ones(g, int)],
        np.vstack([X[h:], Y[g:]]).astype(dt),
        len(X) - h,
    )


def perm_p(f: Array, m: int, B: int = 1000, seed: int = 0) -> float:
    rng = np.random.default_rng(seed)
    f = np.asarray(f, np.float64)
    t = f[:m].sum()
    if len(f) < 1000:
        s = rng.permuted(np.tile(f, (B, 1)), axis=1)[:, :m].sum(1)
    else:
        s = np.array(
            [
                f[rng.choice(len(f), m, replace=False, shuffle=False)].sum()
                for _ in range(B)
            ]
        )
    return (1 + (s >= t).sum()) / (B + 1)


def logit(X: Array, Y: Array, epochs: int, seed: int = 0) -> float:
    rng = np.random.default_rng(seed)
    A, y, T, m = split(X, Y)
    d = A.shape[1]
    y = y.astype(f4)
    sh = [(d, 32), (32,), (32, 32), (32,), (32, 2), (2,)]
    o = np.cumsum([0] + [int(np.prod(s)) for s in sh])
    p, g, M, V, u = (np.zeros(o[-1], f4) for _ in range(5))

    def vw(a: Array) -> list[Array]:
        return [a[o[i] : o[i + 1]].reshape(s) for i, s in enumerate(sh)]

    W1, b1, W2, b2, W3, b3 = P = vw(p)
    G = vw(g)
    for w, k in zip(P, (d, d, 32, 32, 32, 32)):
        w[...] = rng.uniform(-1, 1, w.shape) / k**0.5
    one: Array = np.ones(100, f4)
    pm = np.array([-1, 1], f4)
    t = 0
    for _ in range(epochs):
        ix = rng.permutation(len(A))
        Ae, ye = A[ix], y[ix]
        for s in range(0, len(A), 100):
            x = Ae[s : s + 100]
            h = x @ W1
            h += b1
            np.maximum(h, 0, out=h)
            k = h @ W2
            k += b2
            np.maximum(k, 0, out=k)
            z = k @ W3
            z += b3
            e = ((1 / (1 + np.exp(z[:, 0] - z[:, 1])) - ye[s : s + 100]) * 0.01)[
                :, None
            ] * pm
            np.dot(k.T, e, out=G[4])
            np.dot(one, e, out=G[5])
            e = e @ W3.T
            e *= k > 0
            np.dot(h.T, e, out=G[2])
            np.dot(one, e, out=G[3])
            e = e @ W2.T
            e *= h > 0
            np.dot(x.T, e, out=G[0])
            np.dot(one, e, out=G[1])
            t += 1
            M *= 0.9
            M += g
            V *= 0.999
            g *= g
            V += g
            np.sqrt(V, out=u)
            c = ((1 - 0.999**t) / 0.001) ** 0.5
            u += 1e-8 * c
            np.divide(M, u, out=u)
            u *= 1e-4 * c / (1 - 0.9**t)
            p -= u
    z = np.maximum(np.maximum(T @ W1 + b1, 0) @ W2 + b2, 0) @ W3 + b3
    return perm_p(z[:, 0] - z[:, 1], m)


def ksd(X: Array, S: Array, B: int = 1000, seed: int = 0) -> tuple:
    rng = np.random.default_rng(seed)
    X = X.astype(f4)
    S = S.astype(f4)
    n, d = X.shape
    q = (X * X).sum(1)
    o: Array = np.ones(n, f4)
    D = np.column_stack([X, q, o]) @ np.column_stack([-2 * X, o, q]).T
    s2 = f4(np.median(D[:1000, :1000][~np.tri(1000, dtype=bool)]))
    a = (S * X).sum(1) / s2 - q / s2**2
    U = S - X / s2
    H = (
        np.column_stack([U, X / s2, a + d / s2, o])
        @ np.column_stack([U, X / s2, o, a]).T
    )
    D *= f4(-0.5) / s2
    np.exp(D, out=D)
    H *= D
    H[np.diag_indices(n)] *= 0.5
    W = (rng.integers(0, 2, (B + 1, n), dtype=np.int8) * 2 - 1).astype(f4)
    W[0] = 1
    s = 2 * np.einsum("ij,ij->j", W.T, strmm(1.0, H.T, W.T)) / n
    return float((s >= s[0]).mean()), float(s[0])


# Linear-time tests: analytic gradients, L-BFGS, half train / half test.
def _k(X: Array, q: Array, V: Array, ls: Any) -> tuple:
    D = q[:, None] - 2 * (X @ V.T) + (V * V).sum(1)
    c = f4(np.exp(-ls))
    return np.exp(D * (-0.5 * c)), D, c


def _back(X: Array, V: Array, K: Array, D: Array, c: np.float32, G: Array) -> tuple:
    G = G * K
    return ((G.T @ X - G.sum(0)[:, None] * V) * c).ravel(), 0.5 * c * np.vdot(G, D)


def _hot(Z: Array) -> tuple:
    n, J = Z.shape
    mu = Z.mean(0)
    C = Z - mu
    a = np.linalg.solve((C.T @ C).astype(float) / n + 1e-5 * np.eye(J), mu).astype(f4)
    return float(n * (mu @ a)), (2 - 2 * (C @ a))[:, None] * a


def _med2(X: Array) -> float:
    X = X[:300]
    q = (X * X).sum(1)
    return np.median(q[:, None] + q - 2 * X @ X.T)


def _opt(f: Callable, x0: Array, it: int) -> Any:
    return minimize(
        f,
        x0.astype(float),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": it, "ftol": 1e-5},
    )


def me(X: Array, Y: Array, J: int = 5, it: int = 100) -> tuple:
    X = X.astype(f4)
    Y = Y.astype(f4)
    h = len(X) // 2
    A = np.vstack([X[:h], Y[:h]])
    q = (A * A).sum(1)

    def f(x: Array, A: Array = A, q: Array = q) -> tuple:
        V: Array = x[1:].reshape(J, -1).astype(f4)
        K, D, c = _k(A, q, V, x[0])
        s, G = _hot(K[:h] - K[h:])
        gv, gs = _back(A, V, K, D, c, np.vstack([G, -G]))
        return -s, -np.r_[gs, gv].astype(float)

    r = _opt(f, np.r_[np.log(_med2(A)), A[:: len(A) // J][:J].ravel()], it)
    T = np.vstack([X[h:], Y[h:]])
    return float(chdtrc(J, -f(r.x, T, (T * T).sum(1))[0])), "evals", r.nfev


def nfsic(X: Array, Y: Array, J: int = 10, it: int = 100) -> tuple:
    X = X.astype(f4)
    Y = Y.astype(f4)
    h = len(X) // 2
    dx = X.shape[1]
    qx = (X * X).sum(1)
    qy = (Y * Y).sum(1)

    def f(x: Array, i: slice = slice(0, h)) -> tuple:
        V: Array = x[2 : 2 + J * dx].reshape(J, -1).astype(f4)
        W: Array = x[2 + J * dx :].reshape(J, -1).astype(f4)
        K, D, c = _k(X[i], qx[i], V, x[0])
        L, E, e = _k(Y[i], qy[i], W, x[1])
        Kc = K - K.mean(0)
        Lc = L - L.mean(0)
        s, G = _hot(Kc * Lc)
        a = G * Lc
        b = G * Kc
        gv, g1 = _back(X[i], V, K, D, c, a - a.mean(0))
        gw, g2 = _back(Y[i], W, L, E, e, b - b.mean(0))
        return -s, -np.r_[g1, g2, gv, gw].astype(float)

    r = _opt(
        f, np.r_[np.log(_med2(X)), np.log(_med2(Y)), X[:J].ravel(), Y[:J].ravel()], it
    )
    return float(chdtrc(J, -f(r.x, slice(h, None))[0])), "evals", r.nfev


def fssd_obj(x: Array, X: Array, S: Array, q: Array, J: int) -> tuple:
    n, d = X.shape
    V: Array = x[1:].reshape(J, d).astype(f4)
    K, D, c = _k(X, q, V, x[0])
    U = S - c * X
    a = 1 / (d * J)
    sK = K.sum(0)[:, None]
    M = (K.T @ U + c * V * sK) / n
    A = U @ M.T + c * (V * M).sum(1)
    g = a * np.einsum("ij,ij->i", K, A)
    F = g.mean()
    Bm = (
        np.einsum("ij,ij->i", U, U)[:, None]
        + 2 * c * (U @ V.T)
        + c * c * (V * V).sum(1)
    )
    KB = K * Bm
    u = (n * F - a * np.vdot(K, KB) / n) / (n - 1)
    sg = np.sqrt(4 * g.var() + 0.01)
    dg = (a * (1 / sg / (n - 1) - 4 * u / sg**3 * (g - F) / n))[:, None]
    dT = -a / n / sg / (n - 1)
    dA = dg * K
    dB = dT * K * K
    sA = dA.sum(0)[:, None]
    dM = (dA.T @ U + c * V * sA) / n
    gv, gs = _back(X, V, K, D, c, dg * A + 2 * dT * KB + U @ dM.T + c * (V * dM).sum(1))
    w = sA * M + sK * dM + 2 * (dB.T @ U + c * dB.sum(0)[:, None] * V)
    dc = (
        np.vdot(w, V)
        - np.vdot(dA.T @ X, M)
        - np.vdot(K.T @ X, dM)
        - 2 * (np.einsum("ij,ij->i", U, X) @ dB).sum()
        - 2 * c * np.vdot(dB.T @ X, V)
    )
    return -1e4 * float(u / sg), -1e4 * np.r_[gs - c * dc, gv + c * w.ravel()].astype(
        float
    )


def fssd(X: Array, S: Array, J: int = 5, it: int = 100) -> tuple:
    X = X.astype(f4)
    S = S.astype(f4)
    h = len(X) // 2
    q = (X * X).sum(1)
    r = _opt(
        lambda x: fssd_obj(x, X[:h], S[:h], q[:h], J),
        np.r_[np.log(_med2(X)), X[:J].ravel()],
        it,
    )
    V = r.x[1:].reshape(J, -1).astype(f4)
    K, _, c = _k(X[h:], q[h:], V, r.x[0])
    T = (K[:, :, None] * ((S[h:] - c * X[h:])[:, None] + c * V)).reshape(len(K), -1)
    n = len(T)
    mu = T.mean(0)
    s = (n * n * (mu @ mu) - np.vdot(T, T)) / (n - 1)
    T -= mu
    e = np.linalg.eigvalsh(T.T @ T / (n - 1))
    z = np.random.default_rng(0).standard_normal((3000, len(e)), f4)
    return (
        float((1 + ((z * z - 1) @ e >= s).sum()) / 3001),
        "iters",
        r.nit,
        "evals",
        r.nfev,
    )


def fuse(X: Array, Y: Array, B: int = 2000, seed: int = 0) -> float:
    """MMD-FUSE for equal sizes: one triangular product per kernel."""
    n = len(X)
    assert n == len(Y)
    Z = np.vstack([X, Y])
    W = labels(n, n, B, np.random.default_rng(seed)) * 2 - 1
    M = []
    for metric in ("cityblock", "euclidean"):
        d = pdist(Z, metric).astype(f4)
        lo, hi = np.quantile(d, [0.05, 0.95])
        D = squareform(d)
        for b in np.linspace(lo / 2, hi * 2, 10):
            K = np.exp(
                D * f4(-(2**0.5) / b)
                if metric == "cityblock"
                else D * D * f4(-0.5 / b**2)
            )
            np.fill_diagonal(K, 0)
            nr = np.sqrt(np.vdot(K, K))
            mean = K.sum() / (2 * n * (2 * n - 1))
            K -= mean
            np.fill_diagonal(K, 0)
            s = 2 * np.einsum("ij,ij->j", W.T, strmm(1.0, K.T, W.T))
            M.append(s * (2 * n - 1) / (2 * n) / nr * (n * (n - 1)) ** 0.5)
    t = logsumexp(M, 0)
    return float((t >= t[0]).mean())
