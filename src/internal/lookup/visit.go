package lookup

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"capscout/src/internal/machine"
)

const (
	usualDeadline = 30 * time.Second
	maxAtOnce     = 32 // packages
)

// visit is one call's time online.
type visit struct {
	Service
	ctx       context.Context
	outside   machine.Machine // with nothing that the repository set
	npmConfig func() (map[string]string, error)
}

func (s Service) visit() (v *visit, end func()) {
	v = &visit{Service: s, outside: s.outsideProject()}
	v.Deadline = cmp.Or(s.Deadline, usualDeadline)
	v.ctx, end = context.WithTimeout(context.Background(), v.Deadline)
	v.npmConfig = sync.OnceValues(v.readNPMConfig)
	return v, end
}

func (s Service) progress(done, total int) {
	if s.Progress != nil {
		s.Progress(done, total)
	}
}

type answer struct {
	release Release // its Checked is zero when nothing is known
	err     error   // why no release could be chosen; nil for inspect
	unkept  error   // why a malware verdict could not be kept
}

// answers asks each different question once, side by side. Offline it recalls them.
func (s Service) answers(questions []question) []answer {
	answers := make([]answer, len(questions))
	if !s.Online {
		for i, q := range questions {
			if answers[i].release = s.recall(q); q.goal != inspect && answers[i].release.Checked.IsZero() {
				answers[i].err = fmt.Errorf("%s: %w", q.pkg, ErrOffline)
			}
		}
		return answers
	}
	askers := map[string][]int{}
	for i, q := range questions {
		askers[q.key()] = append(askers[q.key()], i)
	}
	v, end := s.visit()
	defer end()
	var group errgroup.Group
	group.SetLimit(maxAtOnce)
	var counting sync.Mutex
	done := 0
	s.progress(done, len(askers))
	for _, indexes := range askers {
		group.Go(func() error {
			a := v.answer(questions[indexes[0]])
			for _, i := range indexes {
				answers[i] = a
			}
			counting.Lock()
			defer counting.Unlock()
			done++
			s.progress(done, len(askers))
			return nil
		})
	}
	_ = group.Wait() // each answer holds its own error
	return answers
}
