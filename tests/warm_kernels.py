"""Compiles the slowest kernels, each once, so that pytest's workers find them on disk.

`run.py` runs this while pip installs the libraries that only the tests need.
"""

from concurrent.futures import ProcessPoolExecutor

from bandoler_gui import Settings, Study
from bandoler_gui.study.examples import CLINIC
from bandoler_gui.study.warm_up import warm_up


def learn(learner, dialogue):
    settings = Settings(learner, chunk=3000, dialogue=dialogue)
    Study(CLINIC.table(), settings, CLINIC.knowledge()).run()


if __name__ == "__main__":
    # Every study needs the counting kernels. After those, the work can be split.
    learn("hc", dialogue=False)
    with ProcessPoolExecutor(1) as pool:
        lattice = pool.submit(learn, "lattice", dialogue=False)
        learn("hc", dialogue=True)
        for score in ("bdeu", "bds"):
            warm_up("hc", score)
        lattice.result()
